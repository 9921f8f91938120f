"""The `slepwidget` command. Heavy libraries load only once the arguments are known to be good."""

from __future__ import annotations

import argparse
import io
import json
import re
import shlex
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from slepwidget import __version__
from slepwidget.errors import InputError, SlepwidgetError

if TYPE_CHECKING:
    from slepwidget.graph import Graph
    from slepwidget.scene import Scene

_DATA_SETS = ("airports", "swiss_roll", "depression", "workplace")
_OUTPUT_ENDINGS = (".html", ".csv", ".png", ".svg", ".pdf", ".slep")
# Listed by name, because a checkout's notebooks folder may also hold the user's own.
TUTORIALS = (
    "00-start",
    "01-swiss-roll",
    "02-airports",
    "03-depression",
    "04-your-own-data",
    "05-workplace",
)
_NOTEBOOK_PACKAGES = ("ipykernel", "latex2mathml", "mdit_py_plugins", "nbclient")
# Read as a file, because importing `slepwidget.scene` would load NumPy.
_SHARED = json.loads((Path(__file__).parent / "scene" / "shared.json").read_bytes())


def _name_or_position(text: str) -> str | int:
    """`#2` is the third column or sheet. A bare number is a name, as a year may be."""
    return int(text[1:]) if re.fullmatch(r"#[0-9]+", text) else text


def _word_or_number(text: str) -> str | float:
    return float(text) if re.fullmatch(r"[0-9]*\.?[0-9]+", text) else text


# The flags that are arguments of `sw.read`, and those that are settings of the explorer. Each has
# its keywords for argparse's `add_argument`. A flag that is not given has the value None.
_COLUMN: dict[str, Any] = {"type": _name_or_position, "metavar": "COLUMN"}
_TRUE: dict[str, Any] = {"action": "store_const", "const": True}
_FALSE: dict[str, Any] = _TRUE | {"const": False}
_READING_FLAGS: dict[str, dict[str, Any]] = {
    "nodes": {"metavar": "FILE", "help": "a table of the nodes, joined by label"},
    "key": _COLUMN | {"help": "the node table's column of labels"},
    "source": _COLUMN | {"help": "where edges start: a name, or a position such as '#0'"},
    "target": _COLUMN | {"help": "where edges end"},
    "weight": _COLUMN | {"help": "the edges' weights"},
    "negative": {
        "choices": ("repel", "absolute", "drop"),
        "help": "what to do with negative weights",
    },
    "layers": _COLUMN | {"nargs": "?", "const": True, "help": "each edge's layer, or its time"},
    "period": {"type": _word_or_number, "help": "of each layer: hour, day, week, … or a number"},
    "layout": {"choices": ("edges", "matrix", "neighbors"), "help": "what the table is"},
    "two_mode": {"action": argparse.BooleanOptionalAction, "help": "two kinds of node"},
    "missing_ends": {"choices": ("drop", "names"), "help": "what an end such as NA is"},
    "header": {"action": argparse.BooleanOptionalAction, "help": "whether row 1 holds names"},
    "sep": {"type": lambda text: text.replace(r"\t", "\t"), "help": r"such as ';' or '\t'"},
    "decimal": {"metavar": "MARK", "help": "the decimal mark, '.' or ','"},
    "comment": {"metavar": "MARK", "help": "what starts a comment line"},
    "sheet": {"type": _name_or_position, "help": "the sheet of a workbook"},
    "variable": {"help": "the network, in a file that holds several"},
    "encoding": {"help": "that of the text, if it is not UTF-8"},
    "node_order": {"choices": ("rows", "ids"), "help": "what a matrix without labels follows"},
    "nodes_sheet": {"type": _name_or_position, "help": "the node table's sheet"},
    "nodes_encoding": {"help": "that of the node table, if it is another"},
}
_VIEW_FLAGS: dict[str, dict[str, Any]] = {
    "bandwidth": {"type": int, "metavar": "W", "help": "by default picked to suit the selection"},
    "operator": {"choices": list(_SHARED["operators"])},
    "criterion": {"choices": list(_SHARED["criteria"])},
    "color": {"help": "a column, a vector such as s1 or u2, angle, or selection"},
    "size": {"help": "a column of numbers, degree, radius, or equal"},
    "label": {"metavar": "COLUMN", "help": "the column that names the nodes"},
    "position": {"nargs": "+", "metavar": "COLUMN", "help": "two or three columns, or layout"},
    "axes": {"nargs": "+", "metavar": "AXIS", "help": "two vectors, such as s1 s2, or: branches"},
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. The exit code is 0, or 1 for an error, 2 for bad usage, 130 if stopped."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    options = _parser().parse_args(arguments)
    try:
        options.run(options)
    except SlepwidgetError as error:
        _print_to_stderr(f"slepwidget: error: {error.message(_as_flag)}")
        return 1
    except (OSError, MemoryError) as error:
        _print_to_stderr(f"slepwidget: error: {str(error) or 'Out of memory.'}")
        return 1
    except KeyboardInterrupt:
        _print_to_stderr("slepwidget: stopped.")
        return 130
    return 0


class _Parser(argparse.ArgumentParser):
    """Reports bad usage in one line, like every other error."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"slepwidget: error: {message}. See {self.prog} --help.\n")


def _parser() -> _Parser:
    parser = _Parser("slepwidget", description="A magnifying glass on a network's communities.")
    parser.add_argument("--version", action="version", version=f"slepwidget {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Callable[[argparse.Namespace], None], purpose: str) -> _Parser:
        added = commands.add_parser(name, help=purpose, description=purpose)
        added.set_defaults(run=run)
        return added

    report = command("report", _report, "write a live page, a table, a figure or saved work")
    report.epilog = "Given a notebook, it runs that and writes one page with its explorers live."
    report.add_argument(
        "-o", "--output", required=True, type=_output_path, help=", ".join(_OUTPUT_ENDINGS)
    )
    view = report.add_argument_group("the view")
    view.add_argument(
        "--select",
        action="append",
        metavar="COLUMN=VALUE",
        help="the nodes with that value, or one node's label or name; repeat it to add more",
    )
    for name, keywords in _VIEW_FLAGS.items():
        view.add_argument(f"--{name}", **keywords)
    view.add_argument(
        "--columns", nargs="+", action="extend", help="more node columns for a page or a table"
    )
    view.add_argument("--title", help="a page's heading")
    report.add_argument("--code", help="show a notebook's code in its report", **_TRUE)

    for reader in (report, command("info", _info, "say what a file holds, and how it was read")):
        reader.add_argument("file", help=f"a network, saved work, or {', '.join(_DATA_SETS)}")
        group = reader.add_argument_group("reading the network (most files need none of these)")
        for name, keywords in _READING_FLAGS.items():
            group.add_argument(_flag(name), **keywords)
        group.add_argument("--unweighted", dest="weight", help="count each edge as 1", **_FALSE)
        group.add_argument("--weighted", dest="weight", help="weights are no distances", **_TRUE)
        group.add_argument("--no-layers", dest="layers", help="keep only their sum", **_FALSE)
        group.add_argument("--no-comment", dest="comment", help="no line is a comment", **_FALSE)
        group.add_argument("--no-nodes-sheet", dest="nodes_sheet", help="join no sheet", **_FALSE)
        group.add_argument("--largest-component", help="leave out the rest", **_TRUE)

    tutorials = command("tutorials", _tutorials, "copy the tutorial notebooks into a folder")
    tutorials.add_argument("folder", type=Path, help="a file that is already there is kept")
    return parser


def _output_path(text: str) -> Path:
    if Path(text).suffix.lower() not in _OUTPUT_ENDINGS:
        raise argparse.ArgumentTypeError(f"{text!r} ends in none of {', '.join(_OUTPUT_ENDINGS)}")
    return Path(text).expanduser()


def _report(options: argparse.Namespace) -> None:
    output = options.output
    inputs = [Path(name).expanduser() for name in (options.file, options.nodes) if name]
    if output.exists() and any(path.exists() and path.samefile(output) for path in inputs):
        raise InputError(f"{output} is one of the inputs. Give -o another name.")
    if not output.parent.is_dir():
        raise InputError(f"There is no folder {output.parent}. Make it, or give -o another.")
    if Path(options.file).suffix.lower() == ".ipynb":
        _report_on_notebook(options)
    else:
        _report_on_network(options)


def _report_on_notebook(options: argparse.Namespace) -> None:
    if options.output.suffix.lower() != ".html":
        raise InputError("A notebook's report is a page. End -o in .html, and print it for a PDF.")
    network_flags = [*_READING_FLAGS, *_VIEW_FLAGS, "select", "columns", "largest_component"]
    _refuse(options, network_flags, "is for a network's file. Set it in the notebook instead.")
    if not all(map(find_spec, _NOTEBOOK_PACKAGES)):
        raise InputError(
            "Running a notebook needs slepwidget's extra `report`. Install it with: "
            f"{_python_command('pip', 'install', *_NOTEBOOK_PACKAGES)}"
        )
    from slepwidget.report.notebook.document import write_report
    from slepwidget.wording import count

    path = Path(options.file).expanduser()
    report = write_report(path, options.output, title=options.title, code=bool(options.code))
    for note in report.notes:
        _print_to_stderr(f"Note: {note}")
    code = "with the code" if options.code else "without the code, which --code adds"
    print(f"Wrote {options.output}: {count(report.explorers, 'live explorer')}, {code}")


def _report_on_network(options: argparse.Namespace) -> None:
    from slepwidget.render.picture_text import status_line
    from slepwidget.report import archive, csv_export, figure, page
    from slepwidget.report.matching import matching_nodes
    from slepwidget.scene import open_scene
    from slepwidget.scene.view_table import ViewTable

    output, suffix = options.output, options.output.suffix.lower()
    _refuse(options, ["code"], "is for a notebook. Leave it out.")
    if suffix != ".html":
        _refuse(options, ["title"], "is for a page. Leave it out, or end -o in .html.")
    if suffix not in (".html", ".csv"):
        _refuse(options, ["columns"], "is for a page or a table. End -o in .html or .csv.")

    graph, saved = _open(options)
    settings = _given(options, _VIEW_FLAGS)
    if settings.get("position") == ["layout"]:
        settings["position"] = "layout"
    if options.select:
        nodes = (saved.table if saved else ViewTable(graph)).data
        named_by = options.label or (saved.view.label if saved else "label")
        masks = (matching_nodes(nodes, text, named_by) for text in options.select)
        settings["selection"] = sum(masks) > 0
    for note in graph.notes:
        _print_to_stderr(f"Note: {note}")
    if options.axes and len(options.axes) == 1:
        settings["axes"] = options.axes[0]
    scene = open_scene(saved or graph, settings, place=suffix != ".csv")
    if options.color or options.axes:
        scene.require_vectors()
    if suffix == ".html":
        with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
            # Layers that a file has unasked stay out of the page.
            layers = bool(getattr(options, "layers", None)) or None
            page.write_page(
                scene, output, columns=options.columns, layers=layers, title=options.title
            )
        for warning in caught:
            _print_to_stderr(f"Note: {warning.message}".replace("columns=", "--columns"))
    elif suffix == ".csv":
        csv_export.write_table(scene, output, columns=options.columns)
    elif suffix == archive.SUFFIX:
        archive.write_archive(scene, output)
    else:
        figure.write_figure(scene, output)
    if advice := scene.slepians.advice:
        _print_to_stderr(advice)
    print(f"Wrote {output}: {status_line(scene)}")


def _info(options: argparse.Namespace) -> None:
    graph, saved = _open(options)
    print(graph.summary())
    if saved:
        from slepwidget.render.picture_text import status_line

        print(f"View: {status_line(saved)}")
        for named in saved.view.tour:
            print(f"Named selection: {named.name}")


def _tutorials(options: argparse.Namespace) -> None:
    package, folder = Path(__file__).parent, options.folder.expanduser()
    # The tutorials are inside an installed package, and beside it in the repository.
    installed = package / "tutorials"
    home = installed if installed.is_dir() else package.parent / "notebooks"
    notebooks = [home / f"{name}.ipynb" for name in TUTORIALS]
    if not all(map(Path.is_file, notebooks)):
        raise InputError("This installation has no notebooks. Install slepwidget again.")
    from slepwidget.report.writing import replacing

    folder.mkdir(parents=True, exist_ok=True)
    for notebook in notebooks:
        target, content = folder / notebook.name, notebook.read_bytes()
        if not target.exists():
            with replacing(target) as file:
                file.write(content)
            print(f"Copied {target}")
        elif target.read_bytes() == content:
            print(f"Up to date: {target}")
        else:
            print(f"Kept your {target}, which differs. For a fresh copy, rename it and run again.")
    if not find_spec("jupyterlab"):
        print(f"To install JupyterLab: {_python_command('pip', 'install', 'jupyterlab')}")
    print(f"Open them with: {_python_command('jupyterlab', str(folder))}")


def _open(options: argparse.Namespace) -> tuple[Graph, Scene | None]:
    """The graph of the file or data set that the command names, and the scene of saved work."""
    from slepwidget import datasets
    from slepwidget.io import read
    from slepwidget.report.archive import is_archive, read_archive

    path, data_set = Path(options.file).expanduser(), options.file.replace("-", "_")
    not_a_network = f"is for a network's file, and {path} is not one. Leave it out."
    if is_archive(path):
        _refuse(options, [*_READING_FLAGS, "largest_component"], not_a_network)
        saved = read_archive(path)
        return saved.graph, saved
    if data_set in _DATA_SETS and not path.is_file():
        _refuse(options, _READING_FLAGS, not_a_network)
        graph = getattr(datasets, data_set)()
    else:
        # `read` has its own advice for a URL.
        if not path.exists() and "://" not in options.file:
            raise InputError(f"There is no file {path}. The data sets are {', '.join(_DATA_SETS)}.")
        # A workbook may hold its own node table.
        if options.nodes is None and path.suffix.lower() not in (".xlsx", ".xlsm"):
            _refuse(options, ["key"], "names a column of the node table. Give that with --nodes.")
        graph = read(options.file, **_given(options, _READING_FLAGS))
    return (graph.largest_component() if options.largest_component else graph), None


def _given(options: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def _refuse(options: argparse.Namespace, names: Iterable[str], reason: str) -> None:
    """Raise "--flag reason" for the first of the named flags that the user gave, if any."""
    for name, value in _given(options, names).items():
        raise InputError(f"{_as_flag(name, False) if value is False else _flag(name)} {reason}")


def _print_to_stderr(message: str) -> None:
    print(" ".join(message.splitlines()), file=sys.stderr)


def _flag(argument: str) -> str:
    return "--" + argument.replace("_", "-")


def _as_flag(argument: str, value: object) -> str:
    """An argument that an error suggests, as it is typed on the command line."""
    if value is False:
        return "--unweighted" if argument == "weight" else _flag(f"no_{argument}")
    if value is True:
        return "--weighted" if argument == "weight" else _flag(argument)
    values = value if isinstance(value, list | tuple) else [value]
    return " ".join([_flag(argument), *(_shell_quoted(str(each)) for each in values)])


def _python_command(module: str, *arguments: str) -> str:
    """A command that runs a module with this Python, whose scripts may not be on PATH."""
    return " ".join(map(_shell_quoted, [sys.executable, "-m", module, *arguments]))


def _shell_quoted(text: str) -> str:
    if sys.platform != "win32":
        return shlex.quote(text)
    if re.fullmatch(r"[\w.:/\\-]+", text):
        return text
    # cmd.exe knows only double quotes. Inside them, double each quote, and each backslash that
    # stands before a quote or at the end.
    return '"' + re.sub(r'(\\*)("|$)', r"\1\1\2\2", text) + '"'
