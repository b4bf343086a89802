"""The parts that time compiled programs on this machine: `runtime`, `heap` and `passes`."""

from collections.abc import Callable, Mapping, Sequence
from statistics import geometric_mean

from .bench import Bench, Command, Failure, Job
from .programs import Program
from .table import Ratio, Table, megabytes, milliseconds

BUILDS: dict[str, Callable[[Bench, Program], Command]] = {
    "gcc": lambda _, program: ["gcc", "-O2", program.twin],
    "tigerc": lambda bench, program: bench.compiler(program.source),
    "clang": lambda _, program: ["clang", "-O2", program.twin],
    "llvm": lambda bench, program: bench.compiler(program.source, "--target", "llvm"),
    "O0": lambda bench, program: bench.compiler(program.source, "-O0"),
}


def runtime(bench: Bench, sets: Mapping[str, Sequence[Program]], extras: Sequence[str]) -> None:
    """Time and peak memory beside the twin at gcc -O2, with a further time ratio for each of the `extras`."""
    headings = ["tigerc ms", "gcc ms", "tigerc / gcc", *(f"{extra} / gcc" for extra in extras)]
    for title, programs in sets.items():
        table = Table(f"Run time: {title}", "program", [*headings, "tigerc MB", "gcc MB", "memory ratio"])
        for program in programs:
            with bench.attempt(program.name):
                builds = {label: bench.build(BUILDS[label](bench, program)) for label in ["tigerc", "gcc", *extras]}
                costs = bench.race({label: program.job([build]) for label, build in builds.items()})
                ours, gcc = costs["tigerc"], costs["gcc"]
                times = [milliseconds(ours.seconds), milliseconds(gcc.seconds)]
                ratios = [Ratio(costs[label].seconds / gcc.seconds) for label in ["tigerc", *extras]]
                sizes = [megabytes(ours.megabytes), megabytes(gcc.megabytes)]
                table.row(program.name, [*times, *ratios, *sizes, Ratio(ours.megabytes / gcc.megabytes)])
        table.means()


def heap(bench: Bench, programs: Sequence[Program]) -> None:
    """Time and peak memory of the collector's programs, at a tenth of their size and in full."""
    table = Table("Heap", "program", ["size (n)", "time ms", "peak MB", "time growth"])
    for program in programs:
        with bench.attempt(program.name):
            build = bench.build(bench.compiler(program.source))
            jobs = {"tenth": program.job([build], small=True), "full": program.job([build])}
            costs = bench.race(jobs)
            for label, cost in costs.items():
                size = f"{int(jobs[label].stdin.read_text()):,}"
                growth = Ratio(cost.seconds / costs["tenth"].seconds) if label == "full" else ""
                table.row(program.name, [size, milliseconds(cost.seconds), megabytes(cost.megabytes), growth])


def passes(bench: Bench, programs: Sequence[Program], only: Sequence[str]) -> None:
    """How much slower the programs run without each pass, or without each of those in `only`."""
    listing = bench.output(Job([bench.tigerc, "passes"])).decode()
    known = [line.split()[0] for line in listing.splitlines() if line.strip()]
    if unknown := set(only) - set(known):
        raise Failure(f"no pass named {', '.join(sorted(unknown))}; `tigerc passes` lists them")
    names = list(dict.fromkeys(only or known))

    measured: dict[str, dict[str, float]] = {}
    for program in programs:
        with bench.attempt(program.name):
            measured[program.name] = slowdowns(bench, program, names)
    if not measured:
        return

    headings = ["programs changed", "geomean", "highest", "highest in", "lowest", "lowest in"]
    table = Table(f"Time without a pass / time with it, over {len(measured)} programs", "pass", headings)
    for name in names:
        changed = sorted((ratios[name], program) for program, ratios in measured.items() if name in ratios)
        mean = Ratio(geometric_mean(ratios.get(name, 1) for ratios in measured.values()))
        if changed:
            (lowest, lowest_in), (highest, highest_in) = changed[0], changed[-1]
            table.row(name, [str(len(changed)), mean, Ratio(highest), highest_in, Ratio(lowest), lowest_in])
        else:
            table.row(name, ["0", mean, "", "", "", ""])


def slowdowns(bench: Bench, program: Program, names: Sequence[str]) -> dict[str, float]:
    """The time ratio for each pass that makes a difference to the program's assembly."""

    def assembly(command: Command) -> bytes:
        return bench.output(Job([*command, "-S", "-o", "-"]))

    whole = bench.compiler(program.source)
    usual = assembly(whole)
    variants = {name: [*whole, "--disable", name] for name in names}
    changed = {name: command for name, command in variants.items() if assembly(command) != usual}
    if not changed:
        return {}
    commands = {"every pass": whole, **changed}
    costs = bench.race({label: program.job([bench.build(command)]) for label, command in commands.items()})
    return {name: costs[name].seconds / costs["every pass"].seconds for name in changed}
