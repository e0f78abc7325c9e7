from derive.derivation import Guide, named
from derive.language import build as b
from derive.report.guide.headlines import cases, glossary, provisos

s, t = b.scalar("s"), b.scalar("t")
double, spare = named("D", 2 * t), named("S", s + t)
square = named("Q", double() ** 2)


def test_a_headline_carries_just_the_names_and_conditions_that_it_needs(sample):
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
    assert glossary(worked, sample) == [double, square]
    sample.symbols[square] = "the square"
    assert glossary(worked, sample) == []


def test_cases_count_the_suppositions_in_force(sample):
    @sample.result("cases", "Cases", "例")
    def nested(d):
        with d.supposing(t > 0):
            with d.supposing(s > 0):
                d.claim(s * t > 0)
            d.equal(b.absolute(t), t)
        d.equal(t + t, 2 * t)

    worked = Guide([sample]).work("cases")
    assert [cases(step, worked) for step in worked.steps] == [1, 2, 2, 1, 0]
