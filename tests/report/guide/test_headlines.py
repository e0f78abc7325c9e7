from derive.derivation import Guide, named
from derive.language import build as b
from derive.report.guide.headlines import lines, provisos

s, t = b.scalar("s"), b.scalar("t")
double, spare = named("D", 2 * t), named("S", s + t)
square = named("Q", double() ** 2)


def test_a_headline_carries_just_the_conditions_that_it_needs(sample):
    @sample.result("names", "Names", "名")
    def names(d):
        for definition in (double, spare, square):
            d.define(definition)
        d.assume(t > 0)
        d.equal(b.sqrt(square()), 2 * t)
        d.conclude()
        d.assume(s > 0)
        d.claim(spare() > 0)

    worked = Guide([sample]).work("names")
    assert provisos(worked) == [t > 0]


def test_suppositions_that_start_and_end_together_are_one_case(sample):
    @sample.result("cases", "Cases", "例")
    def nested(d):
        with d.supposing(t > 0):
            with d.supposing(s > 0):
                d.claim(s * t > 0)
            d.equal(b.absolute(t), t)
        with d.supposing(t > 0), d.supposing(s < 0):
            d.claim(s * t < 0)
        d.equal(t + t, 2 * t)

    found = lines(Guide([sample]).work("cases"))
    assert [line.depth for line in found] == [1, 2, 2, 1, 1, 1, 1, 0]
    assert [place for place, line in enumerate(found) if line.opens] == [0, 1, 4]
