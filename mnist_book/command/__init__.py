"""The ``mnist-book`` command. Slow imports are deferred, so that ``--help`` is instant."""

import argparse
import io
import os
import sys
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from mnist_book.command import build, homework, lab, patterns
from mnist_book.command.terminal import escape_control_characters, print_error

SIGINT_EXIT_STATUS = 130  # 128 + the signal number, as a shell reports Ctrl+C
SIGPIPE_EXIT_STATUS = 141  # likewise, for a closed output pipe


class _EscapingParser(argparse.ArgumentParser):
    """Escapes control characters in usage errors, which quote the arguments."""

    def error(self, message: str) -> NoReturn:
        super().error(escape_control_characters(message))


def build_parser() -> argparse.ArgumentParser:
    parser = _EscapingParser(
        prog="mnist-book",
        description=f"With no command, build the book into ./{build.SITE_DIRECTORY} and open it.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('mnist-book')}")
    subparsers = parser.add_subparsers(dest="command")
    subparsers.add_parser(
        "lab",
        usage="%(prog)s [-h] [NOTEBOOK] [OPTION ...]",
        help=f"copy the notebooks into ./{lab.NOTEBOOK_DIRECTORY} and open them in JupyterLab",
        epilog="NOTEBOOK defaults to welcome. Other options, such as --port=9000, go to JupyterLab.",
    )
    read_parser = subparsers.add_parser("read", help="print the path, numbers and confidence for each image")
    read_parser.add_argument("files", nargs="+", metavar="FILE", help="an image, or a pattern such as *.jpg")
    read_parser.add_argument(
        "--json", action="store_true", help="print each number with its bounding box and confidence"
    )
    read_parser.add_argument(
        "--save-seen", type=Path, metavar="DIRECTORY", help="save the network inputs and the annotated page"
    )
    read_parser.add_argument(
        "--model", type=Path, metavar="FILE.keras", help="read with your own classifier of greyscale glyphs"
    )
    share_parser = subparsers.add_parser(
        "share", help="write one HTML file: the drawing pad, with your model in it"
    )
    share_parser.add_argument("model", type=Path, metavar="FILE.keras")
    for subparser in read_parser, share_parser:
        subparser.add_argument(
            "--classes",
            metavar="NAMES",
            help="class names in output order: a,b,c, a file with one per line, or the data set directory",
        )
        subparser.add_argument(
            "--ink", choices=["light", "dark"], help="the ink of the model's training images"
        )
        subparser.add_argument(
            "--white", type=int, choices=[1, 255], help="the pixel value of white at the model's input"
        )
    homework_parser = subparsers.add_parser(
        "homework", help="write the problem sets and the project, overwriting nothing"
    )
    homework_parser.add_argument(
        "output_directory",
        nargs="?",
        type=Path,
        metavar="DIRECTORY",
        help=f"default: ./{homework.STUDENT_DIRECTORY}",
    )
    homework_parser.add_argument(
        "--teacher", action="store_true", help=f"write an nbgrader course into ./{homework.COURSE_DIRECTORY}"
    )
    return parser


def _run_read(arguments: argparse.Namespace) -> int:
    from mnist_book.command.read import read_files

    paths, all_matched = patterns.expand_patterns(arguments.files)
    status = read_files(
        paths,
        arguments.save_seen,
        arguments.model,
        arguments.classes,
        arguments.json,
        arguments.ink,
        arguments.white,
    )
    return status if all_matched else 1


def _configure_stdout() -> None:
    """Escape unencodable characters: on Windows, a pipe's code page may lack those of a path."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def main() -> int:
    _configure_stdout()
    parser = build_parser()
    arguments, unknown_arguments = parser.parse_known_args()
    if unknown_arguments and arguments.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(unknown_arguments)}")
    try:
        if arguments.command == "read":
            return _run_read(arguments)
        if arguments.command == "share":
            from mnist_book.command.share import export_model_page

            return export_model_page(arguments.model, arguments.classes, arguments.ink, arguments.white)
        if arguments.command == "homework":
            return homework.export_homework(arguments.output_directory, arguments.teacher)
        return lab.launch_lab(unknown_arguments) if arguments.command == "lab" else build.build_site()
    except KeyboardInterrupt:
        return SIGINT_EXIT_STATUS
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails too
        return SIGPIPE_EXIT_STATUS
    except (OSError, ValueError) as error:
        print_error(f"mnist-book: {error}")
        return 1
