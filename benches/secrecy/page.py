"""The page: a function of the JSON files alone, so that it can be redrawn and checked."""

import html
import io
from dataclasses import dataclass
from pathlib import Path
from string import Template

import matplotlib
from matplotlib.figure import Figure

from .rounds import Row
from .workloads import WORKLOADS, Workload

SIGNATURES = ("sumcheck", "plain")
# The steps and the objects of a workload, and what a signature scheme calls each.
STEPS = {"keygen": "keygen", "encrypt": "sign", "eval": "eval", "decrypt": "verify"}
TRAFFIC = {"evaluation_key": "evaluation_key", "upload": "signed_dataset", "download": "proof"}
# The columns of the second table: an operation, and the objects whose sizes stand under its time.
OPERATIONS: dict[str, list[str]] = {
    "keygen": ["secret_key", "public_key"],
    "relinearisation_keygen": ["relinearisation_key"],
    "rotation_keygen": ["rotation_key"],
    "encode": [],
    "encrypt": ["ciphertext"],
} | {
    name: []
    for name in ("add", "multiply_constant", "multiply", "relinearise", "rotate", "decrypt")
}


@dataclass
class Line:
    """A row of a table. A signature scheme's steps and objects have encryption's names here."""

    facts: Row
    times: dict[str, Row]

    @property
    def is_signature(self) -> bool:
        return self.facts["scheme"] in SIGNATURES

    def label(self) -> str:
        facts = self.facts
        has_variant = self.is_signature and facts["preset"] != "default"
        name = facts["scheme"] + (f"/{facts['preset']}" if has_variant else "")
        if facts.get("security_bits") == 0:
            return f"{name} (insecure)"
        return f"{name} (ours, unreviewed)" if facts.get("unreviewed") else f"{name}"


def rows_of(case: Row, rows: list[Row]) -> list[Row]:
    names = ("scheme", "preset", "workload", "n")
    return [row for row in rows if all(row.get(name) == case.get(name) for name in names)]


def times_of(case: Row, run: Row) -> dict[str, Row]:
    """One thread's times by operation, each with the P of the run that measured it."""
    rows = [row for row in rows_of(case, run["times"]) if row.get("threads", 1) == 1]
    return {row["operation"]: {"pairing_ns": run["pairing_ns"]} | row for row in rows}


def signature_lines(workload: Workload, runs: list[Row]) -> list[Line]:
    """Every preset of the two schemes, from the first run that has the case."""
    lines = []
    for scheme in SIGNATURES:
        presets = {p["preset"]: p for run in runs for p in run["presets"] if p["scheme"] == scheme}
        for name, preset in (presets or {"default": {}}).items():
            case = {"scheme": scheme, "preset": name, "workload": workload.name, "n": workload.n}
            run = next((run for run in runs if times_of(case, run)), None)
            if run is None:
                refusals = [row for run in runs for row in rows_of(case, run.get("skipped", []))]
                reason = (
                    refusals[0]["reason"] if refusals else "Not in the main benchmark's results."
                )
                lines.append(Line(preset | case | {"reason": reason}, {}))
                continue
            times = times_of(case, run)
            sizes = {row["object"]: row["bytes"] for row in rows_of(case, run["sizes"])}
            traffic = {ours: sizes[theirs] for ours, theirs in TRAFFIC.items()}
            steps = {ours: times[theirs] for ours, theirs in STEPS.items()}
            lines.append(Line(preset | case | {"bytes": traffic}, steps))
    return lines


def printable(value: object) -> str:
    return "".join(c if c.isprintable() else "\N{REPLACEMENT CHARACTER}" for c in str(value))


def text(value: object) -> str:
    return html.escape(printable(value))


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def scaled(value: float, units: list[str]) -> str:
    if value >= 999.5 and units[1:]:
        return scaled(value / 1000, units[1:])
    return f"{number(value)} {units[0]}"


def duration(ns: float) -> str:
    return scaled(ns, ["ns", "µs", "ms", "s"])


def length(count: int) -> str:
    return f"{count} B" if count < 1000 else scaled(count / 1000, ["kB", "MB", "GB"])


def in_pairings(time: Row) -> float:
    return float(time["median_ns"] / time["pairing_ns"])


def cell(main: str, *notes: str, attributes: str = "") -> str:
    small = "".join(f"<small>{text(note)}</small>" for note in notes if note)
    return f"<td{attributes}>{text(main)}{small}</td>"


def time_cell(time: Row | None, *notes: str) -> str:
    if time is None:
        return cell("·")
    title = f"{number(in_pairings(time))} P"
    if "low_ns" in time:
        title += f"; 95% interval {duration(time['low_ns'])} to {duration(time['high_ns'])}"
    return cell(duration(time["median_ns"]), *notes, attributes=f' title="{title}"')


def name_cell(line: Line) -> str:
    facts = line.facts
    notes = [facts.get("caveat", "")] if line.is_signature else [facts["preset"]]
    if bits := facts.get("security_bits"):
        notes.append(f"{bits}-bit security")
    return cell(line.label(), "; ".join(filter(None, notes)))


def workload_row(line: Line) -> str:
    facts = line.facts
    protects = "integrity" if line.is_signature else "secrecy"
    cells = [name_cell(line), cell("nothing" if facts.get("security_bits") == 0 else protects)]
    if "reason" in facts:
        cells.append(cell(facts["reason"], attributes=' colspan="8" class="reason"'))
    else:
        times = [line.times[step] for step in STEPS]
        cells += [time_cell(time, f"{number(in_pairings(time))} P") for time in times]
        cells += [cell(length(facts["bytes"][name])) for name in TRAFFIC]
        error = facts.get("relative_error")
        cells.append(cell(f"{error:.1e}" if error else "exact"))
    return f'<tr class="{protects}">{"".join(cells)}</tr>'


def operation_row(line: Line) -> str:
    facts, cells = line.facts, [name_cell(line)]
    for operation, objects in OPERATIONS.items():
        sizes = [length(facts["bytes"][name]) for name in objects if name in facts["bytes"]]
        cells.append(time_cell(line.times.get(operation), *sizes))
    cells += [cell(f"{facts['slots']:,}"), cell(number(facts["expansion"]))]
    return f"<tr>{''.join(cells)}</tr>"


def plot(groups: dict[str, list[Line]]) -> str:
    """Time and bytes for each workload, in the table's order, with the signatures on a band."""
    figure = Figure(figsize=(12, 6.5))
    figure.subplots_adjust(left=0.2, right=0.99, top=0.89, bottom=0.08, wspace=0.08, hspace=0.7)
    grid = figure.subplots(2, len(groups), sharex="row", sharey=True)
    drawn = [line for lines in groups.values() for line in lines if line.times]
    drawn.sort(key=lambda line: line.is_signature)
    labels = list(dict.fromkeys(line.label() for line in drawn))
    encryptions = len({line.label() for line in drawn if not line.is_signature})
    styles = [("o", "#0072b2"), ("s", "#d55e00"), ("^", "#009e73")]
    series = [
        {"encrypt": "owner encrypts or signs", "eval": "server", "decrypt": "decrypt or verify"},
        {
            "upload": "data to the server",
            "download": "result back",
            "evaluation_key": "server's key",
        },
    ]
    for row, names in enumerate(series):
        for axes, (title, all_lines) in zip(grid[row], groups.items(), strict=True):
            lines = [line for line in all_lines if line.times]
            y = [labels.index(line.label()) for line in lines]
            for (key, name), (marker, colour) in zip(names.items(), styles, strict=True):
                x = [e.facts["bytes"][key] if row else in_pairings(e.times[key]) for e in lines]
                axes.plot(x, y, marker, color=colour, fillstyle="none", mew=1.6, label=name)
            axes.axhspan(encryptions - 0.5, len(labels) - 0.5, color="#e8eef4", zorder=0)
            axes.set(xscale="log", xlabel="bytes" if row else "time, in pairings (P)")
            axes.set_title(title, fontsize=10)
            axes.set_yticks(range(len(labels)), map(printable, labels), parse_math=False)
            axes.set_ylim(len(labels) - 0.5, -0.5)
            axes.minorticks_off()
            axes.grid(color="#d8dee4")
        grid[row][0].legend(loc="lower left", bbox_to_anchor=(0, 1.11), ncols=3, frameon=False)
    svg = io.StringIO()
    with matplotlib.rc_context({"svg.hashsalt": "hs", "svg.fonttype": "none"}):
        figure.savefig(
            svg, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
        )
    return svg.getvalue()[svg.getvalue().index("<svg") :]


def overhead(lines: list[Line]) -> dict[str, str]:
    seal = [line.times for line in lines if "empty_call" in line.times]
    empty = max(times["empty_call"]["median_ns"] for times in seal)
    shortest = min(times[operation]["median_ns"] for times in seal for operation in OPERATIONS)
    paillier = next(line.times for line in lines if "bare_add" in line.times)
    return {
        "empty_call": duration(empty),
        "empty_share": f"{empty / shortest:.1%}",
        "add": duration(paillier["add"]["median_ns"]),
        "bare_add": duration(paillier["bare_add"]["median_ns"]),
    }


def render(run: Row, signature_runs: list[Row]) -> str:
    lines = [Line(case, times_of(case, run)) for case in run["cases"]]
    operations = [line for line in lines if "workload" not in line.facts]
    groups, workload_rows = {}, []
    for workload in WORKLOADS:
        title, wanted = f"{workload.name}, n = {workload.n:,}", (workload.name, workload.n)
        own = [e for e in lines if (e.facts.get("workload"), e.facts.get("n")) == wanted]
        groups[title] = own + signature_lines(workload, signature_runs)
        workload_rows.append(f'<tr><th colspan="10" class="group">{title}</th></tr>')
        workload_rows += map(workload_row, groups[title])
    sources = [
        f"{each['suite']} suite, {each['date'][:10]}, {each['machine']['cpu']}, "
        f"P = {duration(each['pairing_ns'])}"
        for each in (run, *signature_runs)
    ]
    return Template(Path(__file__).with_name("page.html").read_text("utf-8")).substitute(
        overhead(operations),
        source=text(sources[0]),
        signature_sources=text("; ".join(sources[1:])),
        rounds=text(run["rounds"]),
        libraries=text(
            ", ".join(f"{name} {version}" for name, version in run["libraries"].items())
        ),
        plot=plot(groups),
        workloads="\n".join(workload_rows),
        operations="\n".join(map(operation_row, operations)),
    )
