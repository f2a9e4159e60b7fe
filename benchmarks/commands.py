"""Each command as a whole process, small and large: `python -m benchmarks.commands [FILE.pdf]`."""

import os
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.shred import install_markitdown, measure, typical
from benchmarks.tenders import tender_markdown, tender_pdf
from bidloom import sample

BIDLOOM = str(Path(sys.executable).with_name("bidloom"))


def row(work, figures, against=None):
    wall, cpu, memory = figures
    ratio = f"{wall / against[0]:.1f}x time, {memory / against[2]:.1f}x memory" if against else ""
    print(f"| {work} | {wall:.2f} | {cpu:.2f} | {memory:.0f} | {ratio} |", flush=True)
    return figures


def past_bids(folder, cases):
    """Cases whose proposals answer generated tenders, with about ten passages each."""
    for number in range(cases):
        case, call = folder / f"case-{number}", tender_markdown(40, seed=1000 + number)
        case.mkdir(parents=True)
        (case / "opportunity.md").write_text(call)
        duties = [line.split(None, 1)[1] for line in call.splitlines() if " shall " in line]
        offers = [f"We will {duty.partition(' shall ')[2]}" for duty in duties]
        random.Random(number).shuffle(offers)
        parts = (f"## Part {n // 4 + 1}\n\n{' '.join(offers[n : n + 4])}" for n in range(0, 40, 4))
        (case / "proposal.md").write_text("\n\n".join(parts))
    return folder


def run(folder, given):
    def draft(file):
        return [BIDLOOM, "draft", str(file), "--out", str(folder / "out")]

    def home(name):
        os.environ["BIDLOOM_HOME"] = str(folder / name)

    def written(name, data):
        (folder / name).write_bytes(data)
        return folder / name

    print("| Work | Wall s | CPU s | Peak MB | Against the row above |\n|---|---|---|---|---|")
    home("sample")
    measure([BIDLOOM, "library", "add", str(sample.FOLDER / "library")])
    row("`--help`", typical([BIDLOOM, "--help"]))
    row("`demo`", typical([BIDLOOM, "demo", "--out", str(folder / "out")]))
    row("`brief`, the sample RFP", typical([BIDLOOM, "brief", str(sample.FOLDER / "rfp.md")]))

    markitdown, large = install_markitdown(folder), written("150.pdf", tender_pdf(150))
    for file in (large, *given):
        ours = row(f"`draft` {file.name}", typical(draft(file)))
        row("markitdown, converting it", typical([markitdown, str(file)]), ours)
    small = row("`draft` 150 pages", measure(draft(large)))
    row("`draft` 1,500 pages", measure(draft(written("1500.pdf", tender_pdf(1500)))), small)
    row("`brief` 150 pages", measure([BIDLOOM, "brief", str(large)]))

    tender, before = written("200.md", tender_markdown(200).encode()), {}
    for cases in (50, 500):
        home(f"library-{cases}")
        add = [BIDLOOM, "library", "add", str(past_bids(folder / f"bids-{cases}", cases))]
        ask = [BIDLOOM, "ask", "How do you monitor the network?"]
        for work, command in (
            ("`library add`", add),
            ("`library add` again", add),
            ("`ask`", ask),
            ("`draft` 200 requirements", draft(tender)),
        ):
            before.setdefault(work, []).append((cases, measure(command)))
    for work, ((few, first), (many, second)) in before.items():
        row(f"{work}, {few} cases", first)
        row(f"{work}, {many} cases", second, first)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        run(Path(scratch), [Path(name) for name in sys.argv[1:]])
