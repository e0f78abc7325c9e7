"""The notation of reinforcement learning: means given a state, policies, transitions and sums over states."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive.language import build
from derive.language.calculus import Reduction
from derive.language.decisions import ACTIONS, REWARDS, STATES, DecisionProcess, NoMean, TooEarly
from derive.language.expr import ZERO, Expr, Kind, Member, Pow, Symbol, same_size
from derive.reader.meaning import indices, symbols, variables
from derive.reader.meaning.world import Binding, World
from derive.reader.reading import Unreadable
from derive.reader.syntax.tree import Tree, factors_of, letter, running_in

_POLICY = r"\pi"
_RANGES = {"s": STATES, "a": ACTIONS, "r": REWARDS}
_TRANSITIONS = ("p", "P", "T", r"\mathbb{P}", r"\mathcal{P}")
_SETTINGS = (r"\gamma", r"\lambda", r"\alpha", r"\beta", r"\theta", r"\phi", r"\pi", r"\pi'", r"\infty", "w")
_REWARDS = ("r", "R", r"\mathcal{R}")


def _role(name: Tree) -> str:
    """s for a state, a for an action, r for a reward."""
    stem = name.text.rstrip("'").lower() if name.kind == "name" else ""
    return stem if stem in _RANGES else ""


def is_policy(name: Tree) -> bool:
    return name.kind == "name" and name.text.startswith(_POLICY)


def _conditions(mean: Tree) -> dict[str, tuple[Tree, Tree]]:
    found = [variables.variable_and_value(event.core) for event in mean.parts[2].parts]
    conditions = {_role(pair[0]): pair for pair in found if pair and len(pair[0].lowered) == len(pair[0].indices) == 1}
    return conditions if len(conditions) == len(found) and conditions.keys() in ({"s"}, {"s", "a"}) else {}


def _counts_with_states(tree: Tree) -> bool:
    """States and actions are only numbered, so a formula that adds or multiplies them is about something else."""
    if tree.kind == "name":
        return _role(tree) in ("s", "a") and not tree.raised
    if tree.kind == "call":
        parts = tuple(part for part in tree.parts[1:] if part.core.kind not in ("name", "relation"))
    elif tree.kind == "pow" and tree.parts[0].text in (*_TRANSITIONS, *_REWARDS):
        parts = ()
    else:
        parts = tuple(part for part in tree.parts if part.kind not in ("list", "relation"))
    return any(map(_counts_with_states, parts))


def is_mean(world: World, tree: Tree) -> bool:
    """Given a state. Other processes need not have the Markov property, so there must be a policy or a reward."""
    letters = world.setting.letters
    if not _conditions(tree) or not (any(name.startswith(_POLICY) for name in letters) or letters & {*_REWARDS}):
        return False
    if any(map(_counts_with_states, world.setting.trees)):
        return False
    world.learn("decisions")
    return world.custom("a Markov decision process")


def _process(world: World, policy: Tree | None) -> DecisionProcess:
    """A bare π is the policy that the link spells out, if it has just one."""
    spelt = {part.parts[0].key: part.parts[0] for part in world.setting.parts if part.kind == "call"}
    spelt = {key: name for key, name in spelt.items() if is_policy(name)}
    policy = policy or letter(_POLICY)
    if (bound := world.bindings.get(policy.key)) and bound.tree:
        policy = bound.tree
    policy = next(iter(spelt.values())) if policy.key == _POLICY and len(spelt) == 1 else policy
    if "*" in policy.key:
        world.doubts.append("that a policy is optimal is not modelled")
    settings = [index for index in policy.indices if index.kind == "name" and index.text.startswith("\\")]
    name = policy.text if settings else policy.key
    delay = 0 if world.knows("prompt rewards") else 1
    return DecisionProcess(name, tuple(map(world.value, settings)), delay, len(world.episodes))


def mean(world: World, tree: Tree) -> Expr:
    body, below, _ = tree.parts
    conditions = _conditions(tree)
    policies = [name for name in below.names if is_policy(name)]
    if below.parts and (len({name.key for name in policies}) != 1 or below.has("relation")):
        raise Unreadable("a mean given a state is read only under a policy")
    process = _process(world, next(iter(policies), None))
    times = [indices.size(world, name.lowered[0]) for name, _ in conditions.values()]
    if not same_size(times[0], times[-1]):
        raise Unreadable("the given state and action are not of one time")
    state, *action = (_whole(world, conditions[role][1], role) for role in "sa" if role in conditions)
    world.episodes.append(process)
    world.sealed += 1  # a stand-in would pass for something that the trajectory leaves alone
    try:
        with world.binding(
            {
                conditions[role][1].key: Binding(own)
                for role, own in zip("sa", (state, *action), strict=False)
                if conditions[role][1].is_letter
            }
        ):
            value = world.value(body)
        _assume_discounts(world, value)
        return process.mean(value, times[0], state, *action)
    except NoMean as problem:
        if isinstance(problem, TooEarly):  # the reward for an action may bear the time of that action
            world.learn("prompt rewards")
        raise Unreadable(str(problem)) from problem
    finally:
        world.episodes.pop()
        world.sealed -= 1


def _assume_discounts(world: World, value: Expr) -> None:
    for series in (part for part in value.walk() if isinstance(part, Reduction) and part.high == build.infinity):
        for power in (part for part in series.walk() if isinstance(part, Pow)):
            if isinstance(power.base, Symbol) and series.variable in power.exponent.free_symbols:
                world.assume(build.probability(power.base))


def _whole(world: World, tree: Tree, role: str) -> Expr:
    value = world.value(tree)
    is_unknown = bool(world.episodes) and any(world.episodes[-1].unknowns(value))
    if not (is_unknown or (isinstance(value, Symbol) and value.upto == _RANGES[role])):
        raise Unreadable(f"{tree.key} is not known to be {'a state' if role == 's' else 'an action'}")
    return value


def name(world: World, tree: Tree) -> Expr | None:
    """S_t inside a mean is random. Any other s or a is some state or action."""
    role = _role(tree)
    if role and world.episodes and len(tree.lowered) == len(tree.indices) == 1 and tree.text[-1] != "'":
        process, time = world.episodes[-1], indices.size(world, tree.lowered[0])
        if role == "r":
            world.learn("rewards in time")
        return {"s": process.state, "a": process.action, "r": process.reward}[role](time)
    is_setting = tree.is_letter and (tree.text in _SETTINGS or world.knows("kind", tree.key))
    if world.episodes and not is_setting:
        raise Unreadable(f"the note does not say how {tree.key} depends on the trajectory")
    return build.index(tree.key, _RANGES[role]) if role in ("s", "a") else None


def total(world: World, tree: Tree) -> Expr | None:
    """A sum over all the states, actions or rewards."""
    below = tree.parts[1]
    names = running_in(below)
    is_whole = all(item.kind != "relation" or (item.text == "∈" and item.parts[1].is_letter) for item in below.parts)
    if tree.parts[2].parts or not (names and is_whole and all(map(_role, names))) or tree.text != "sum":
        return None
    return _over(world, names, tree.parts[0])


def _over(world: World, names: Sequence[Tree], body: Tree) -> Expr:
    if not names:
        return world.value(body)
    role = _role(names[0])
    counter = symbols.bound_variable(world, names[0], Kind.INDEX, _RANGES[role])
    with world.binding({names[0].key: Binding(DecisionProcess().payoff(counter) if role == "r" else counter)}):
        return build.total(_over(world, names[1:], body), counter)


def call(world: World, tree: Tree) -> Expr | None:
    head = tree.parts[0]
    events = [found for part in tree.parts[1:] if (found := variables.variable_and_value(part.core))]
    roles = "".join(_role(named) or "?" for named, _ in events) if len(events) == len(tree.parts) - 1 else ""
    cut = tree.text.find("|") + 1
    roles, values = roles[cut:] + roles[:cut], [value for _, value in (*events[cut:], *events[:cut])]
    if is_policy(head) and roles == "sa":
        return _process(world, head).policy(_whole(world, values[1], "a"), _whole(world, values[0], "s"))
    if head.text in _TRANSITIONS and (cut or roles == "sas") and not head.indices:
        return _chance(world, roles, values, len(roles) - (cut or 1))
    return _mean_reward(world, roles, values) if head.text in _REWARDS and not (cut or head.indices) else None


def indexed(world: World, power: Tree) -> Expr | None:
    """P^a_{ss′} and R^a_s."""
    head, action = power.parts[0], power.parts[1].core
    if head.kind != "name" or _role(action) != "a" or head.raised:
        return None
    states = [factor for index in head.lowered for factor in factors_of(index)]
    values = [*states[:1], action, *states[1:]]
    roles = "".join(_role(value) or "?" for value in values)
    if head.text in _TRANSITIONS:
        return _chance(world, roles, values, 2)
    return _mean_reward(world, roles, values) if head.text in _REWARDS else None


def _chance(world: World, roles: str, values: Sequence[Tree], count: int) -> Expr | None:
    """The first `count` are given. What is not asked is summed out, and an action that is not given is the policy's."""
    if roles[:count] not in ("s", "sa") or roles[count:] not in ("s", "r", "sr", "rs"):
        return None
    process, asked = _process(world, None), dict(zip(roles[count:], values[count:], strict=True))
    state = _whole(world, values[0], "s")
    any_action, any_state = (build.index(rf"\bar{{{role}}}", _RANGES[role]) for role in "as")
    action = _whole(world, values[1], "a") if count == 2 else any_action
    following = _whole(world, asked["s"], "s") if "s" in asked else any_state
    chance = process.transition(following, state, action)
    if "r" in asked:
        if not isinstance(payoff := world.value(asked["r"]), Member) or payoff != process.payoff(payoff.indices[0]):
            raise Unreadable("the chance of a reward is read only inside a sum over the rewards")
        chance *= process.chance_of(payoff.indices[0], state, action, following)
    chance = chance if "s" in asked else build.total(chance, any_state)
    return chance if count == 2 else build.total(process.policy(action, state) * chance, any_action)


def _mean_reward(world: World, roles: str, values: Sequence[Tree]) -> Expr | None:
    if roles not in ("s", "sa", "sas") or not world.knows("rewards in time"):
        return None
    world.customs["a reward of a state or an action as its mean"] = False
    world.doubts += ["the reward may depend on the state alone"] * (roles == "s")
    process = replace(_process(world, None), episode=len(world.episodes) + 1)
    state, *others = (_whole(world, value, role) for value, role in zip(values, roles, strict=True))
    if len(others) < 2:
        return process.mean(process.reward(process.delay), ZERO, state, *others)
    number = build.index(r"\bar{r}", REWARDS)
    return build.total(process.chance_of(number, state, *others) * process.payoff(number), number)
