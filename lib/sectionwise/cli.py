"""The command line: a thin layer over the public functions and the notebook runner."""

import argparse
import io
import json
import logging
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import sectionwise
from sectionwise.errors import SectionwiseError, UsageError


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(_parser().parse_args(arguments))
    command, log, handler = options.pop("command"), logging.getLogger("sectionwise"), logging.StreamHandler()
    log.addHandler(handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    log.setLevel(logging.INFO)
    try:
        if command == "run":
            _run(**options)
        elif command == "score":
            _score(**options)
        else:
            _answer(command, **options)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (SectionwiseError, OSError) as error:
        print(f"sectionwise: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        print("sectionwise: interrupted; run it again to go on from here.", file=sys.stderr)
        return 130
    finally:
        log.removeHandler(handler)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "sectionwise", description="Biomedical research made readable, section by section."
    )
    parser.add_argument("--version", action="version", version=f"sectionwise {version('sectionwise')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        added = commands.add_parser(
            name, help=purpose, description=purpose, argument_default=argparse.SUPPRESS, allow_abbrev=False
        )
        added.add_argument("--device", help="auto (the default), cpu, cuda, cuda:N or mps")
        return added

    def for_reviews(name: str, purpose: str) -> argparse.ArgumentParser:
        added = command(name, purpose)
        added.add_argument(
            "inputs",
            nargs="+",
            type=Path,
            metavar="INPUT",
            help="reviews as .jsonl (or .jsonl.xz), or a folder of them",
        )
        added.add_argument(
            "-o", "--output", type=Path, metavar="FILE", help="write .jsonl, .csv or .html, not text to standard output"
        )
        added.add_argument(
            "--weights", metavar="DIR", help="a workspace's models folder, in place of the shipped weights"
        )
        return added

    label = for_reviews("label", "give each sentence of a plain-language summary its section")
    label.add_argument("--method", choices=["joint", "two-step", "classifier", "llm"], help="default: joint")
    label.add_argument(
        "--llm-url", metavar="URL", help="an OpenAI-compatible server; its key is read from SECTIONWISE_LLM_KEY"
    )
    label.add_argument("--llm-model", metavar="NAME", help="the model's name on that server")
    label.add_argument("--llm-timeout", type=float, metavar="SECONDS", help="for one request (default: 300)")
    label.add_argument("--llm-concurrency", type=int, metavar="N", help="requests at a time (default: 4)")

    check = for_reviews("check", "hold a plain-language summary against its abstract")
    check.add_argument("--template", choices=["cochrane"], help="also apply the rules of Cochrane's 2022 template")
    check.add_argument(
        "--kinds",
        metavar="A,B",
        help="only these of number_conflict, overstated, unsupported, missing_section, hard_sentence",
    )

    score = command("score", "score summaries as the BioLaySumm shared task does")
    score.add_argument("--predictions", required=True, metavar="FILE", help="one summary a line, or .jsonl")
    score.add_argument("--references", metavar="FILE", help="the reference summaries, in the same order")
    score.add_argument("--sources", metavar="FILE", help="the articles, for bartscore")
    score.add_argument("--metrics", metavar="A,B", help="any of rouge, fkgl, dcrs (the default), bertscore, bartscore")
    score.add_argument("--json", dest="as_json", action="store_true", help="print one JSON object")

    run = command("run", "run a pipeline or one notebook through papermill")
    run.add_argument("target", metavar="sections|NOTEBOOK", help="the pipeline, or a notebook's number, name or path")
    run.add_argument(
        "--data", metavar="PATH", help="a corpus folder or a file of reviews (default: the invented sample)"
    )
    run.add_argument("--workspace", metavar="DIR", help="where everything is written (default: ./workspace)")
    run.add_argument("--preset", choices=["small", "paper"], help="default: small")
    run.add_argument(
        "-p",
        "--parameter",
        dest="parameters",
        nargs=2,
        action="append",
        metavar=("NAME", "VALUE"),
        help="set a notebook parameter",
    )
    run.add_argument("-k", "--kernel", metavar="NAME", help="an installed Jupyter kernel (default: this Python)")
    run.add_argument("--publish", action="store_true", help="then update the checkout's results, figures and weights")
    return parser


def _answer(command: str, inputs: list[Path], output: Path | None = None, **options: Any) -> None:
    from sectionwise.corpus.reviews import review_files
    from sectionwise.report.results import check_output

    if output:
        check_output(output, review_files(inputs))
    result = getattr(sectionwise, command)(inputs, **options)
    if output:
        result.save(output)
        print(f"Wrote {output}: {result.summary()}", file=sys.stderr)
    else:
        print(result.to_text(), flush=True)


def _score(as_json: bool = False, **options: Any) -> None:
    result = sectionwise.score(**options)
    print(json.dumps(result.to_record()) if as_json else result.to_text(), flush=True)


def _run(
    target: str,
    parameters: Sequence[tuple[str, str]] = (),
    kernel: str | None = None,
    publish: bool = False,
    **named: str,
) -> None:
    from sectionwise.report import publish as publishing
    from sectionwise.runtime.notebooks import find_notebooks, run_notebooks
    from sectionwise.runtime.workspace import Workspace

    values = dict(parameters) | named
    workspace = Workspace(values.pop("workspace", ""))
    if publish:
        publishing.require_checkout(Path.cwd())
    run_notebooks(find_notebooks(target), workspace, values, kernel)
    if publish:
        publishing.publish(workspace, Path.cwd())
        print("Updated data/results, figures and the shipped weights.")
    print(f"The results are in {workspace.root}")
    contents = {
        "notebooks": "the executed notebooks",
        "results": "tables",
        "figures": "figures",
        "dataset": "the paired dataset",
    }
    for folder, purpose in contents.items():
        if (workspace.root / folder).is_dir():
            print(f"  {folder + '/':<11} {purpose}")
