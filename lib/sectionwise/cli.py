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
        elif command == "train":
            _train(**options)
        elif command == "fetch":
            print(f"The data are in {sectionwise.fetch(**options)}")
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

    def bare(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=purpose, description=purpose, argument_default=argparse.SUPPRESS, allow_abbrev=False
        )

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        added = bare(name, purpose)
        added.add_argument("--device", help="auto (the default), cpu, cuda, cuda:N or mps")
        return added

    def for_files(name: str, purpose: str, reads: str, writes: str) -> argparse.ArgumentParser:
        added = command(name, purpose)
        added.add_argument(
            "inputs",
            nargs="+",
            type=Path,
            metavar="INPUT",
            help=f"{reads}; or a folder or archive of them",
        )
        added.add_argument(
            "-o", "--output", type=Path, metavar="FILE", help=f"write {writes}, not text to standard output"
        )
        added.add_argument(
            "--weights", metavar="DIR", help="a workspace's models folder, in place of the shipped weights"
        )
        return added

    def with_llm(added: argparse.ArgumentParser) -> None:
        added.add_argument(
            "--llm-url", metavar="URL", help="an OpenAI-compatible server; its key is read from SECTIONWISE_LLM_KEY"
        )
        added.add_argument("--llm-model", metavar="NAME", help="the model's name on that server")
        added.add_argument("--llm-timeout", type=float, metavar="SECONDS", help="for one request (default: 300)")

    def with_ray(added: argparse.ArgumentParser) -> None:
        added.add_argument("--ray", metavar="ADDRESS", help="share the work out on a Ray cluster; local starts one")

    def in_workspace(name: str, purpose: str) -> argparse.ArgumentParser:
        added = command(name, purpose)
        added.add_argument("--workspace", metavar="DIR", help="where everything is written (default: ./workspace)")
        added.add_argument("--preset", choices=["small", "paper"], help="default: small")
        return added

    reviews = (
        "a Cochrane Library export or page, RevMan, PubMed XML or .nbib, .docx, .md, .txt or JSON",
        ".jsonl, .csv or .html",
    )
    label = for_files("label", "give each sentence of a plain-language summary its section", *reviews)
    label.add_argument("--method", choices=["joint", "two-step", "classifier", "llm"], help="default: joint")
    with_llm(label)
    label.add_argument("--llm-concurrency", type=int, metavar="N", help="requests at a time (default: 4)")
    with_ray(label)

    check = for_files("check", "hold a plain-language summary against its abstract", *reviews)
    check.add_argument("--template", choices=["cochrane"], help="also apply the rules of Cochrane's 2022 template")
    check.add_argument(
        "--kinds",
        metavar="A,B",
        help="only these of number_conflict, overstated, unsupported, missing_section, hard_sentence",
    )

    articles = "JATS XML, a manuscript as .docx, .md or .txt, or BioLaySumm's files", ".txt, .jsonl or .html"
    summarise = for_files("summarise", "draft a lay summary of a research article", *articles)
    summarise.add_argument(
        "--style", type=str.lower, choices=["elife", "plos"], help="default: the article's own journal, else elife"
    )
    summarise.add_argument("--method", choices=["composed", "llm", "aptsumm"], help="default: composed")
    summarise.add_argument("--model", metavar="NAME", help="a sequence-to-sequence model, on the hub or in a folder")
    summarise.add_argument("--words", type=int, metavar="N", help="the length (default: the journal's usual one)")
    with_llm(summarise)
    with_ray(summarise)

    abstracts = "reviews as for label, Cochrane-auto's CSV or SimpleText's JSON", ".jsonl, .md or SimpleText's .json"
    simplify = for_files("simplify", "draft a plain version of an abstract, section by section", *abstracts)
    simplify.add_argument("--run-id", metavar="NAME", help="for SimpleText's .json (default: sectionwise)")

    fetch = bare("fetch", "download a public corpus")
    fetch.add_argument("source", choices=["cochrane", "pubmed", "biolaysumm"])
    fetch.add_argument("ids", nargs="*", metavar="PMID", help="for pubmed: the records to get")
    fetch.add_argument("--query", help="for pubmed: a search, in place of PMIDs")
    fetch.add_argument("--limit", type=int, metavar="N", help="for pubmed: get only the first N, at most 9,999")
    fetch.add_argument("-o", "--folder", metavar="DIR", help="default: a folder with the source's name")
    fetch.add_argument("--mirror", metavar="URL", help="a server that stands in for the source's")

    score = command("score", "score summaries as the BioLaySumm shared task does")
    score.add_argument("--predictions", required=True, metavar="FILE", help="one summary a line, or .jsonl")
    score.add_argument("--references", metavar="FILE", help="the reference summaries, in the same order")
    score.add_argument("--sources", metavar="FILE", help="what was summarised, for sari, bartscore and entailment")
    score.add_argument(
        "--metrics",
        metavar="A,B",
        help="any of rouge, fkgl, dcrs (the default), cli, bleu, meteor, sari, bertscore, bartscore, entailment",
    )
    score.add_argument("--json", dest="as_json", action="store_true", help="print one JSON object")

    run = in_workspace("run", "run a pipeline or one notebook through papermill")
    run.add_argument(
        "target", metavar="sections|summaries|NOTEBOOK", help="a pipeline, or a notebook's number, name or path"
    )
    run.add_argument(
        "--data", metavar="PATH", help="a corpus: a file, a folder or an archive (default: the invented sample)"
    )
    with_ray(run)
    run.add_argument(
        "--sweep", dest="sweeps", action="append", metavar="NAME=A,B", help="run once for each value of a parameter"
    )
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
    run.add_argument(
        "--copy-to", type=Path, metavar="DIR", help="copy the notebooks there for editing, and run nothing"
    )
    run.add_argument("--notebooks", type=Path, metavar="DIR", help="run your copies there, not the packaged notebooks")

    train = in_workspace("train", "fine-tune the models of notebook 12, 14 or 21, as under accelerate launch")
    train.add_argument("models", choices=["generators", "rerankers", "simplifier"])
    train.add_argument("--seed", type=int, metavar="N", help="default: 0")
    train.add_argument("--segments", type=lambda text: text.split(","), metavar="A,B", help="as in notebook 12")
    for name, notebook in {"generator": 12, "reranker": 14, "dataset": 21, "benchmark": 21}.items():
        train.add_argument(f"--{name}", help=f"as in notebook {notebook}")
    return parser


def _answer(command: str, inputs: list[Path], output: Path | None = None, **options: Any) -> None:
    """The public function's work, with its defaults, but record by record."""
    from sectionwise import api, streams
    from sectionwise.corpus.inputs import find_files
    from sectionwise.report.outputs import check_output

    function = getattr(api, command)
    result = function.__annotations__["return"]
    if output:
        check_output(output, result.SUFFIXES, find_files(inputs))
    records = getattr(streams, command)(inputs, **function.__kwdefaults__ | options)
    if output:
        print(f"Wrote {output}: {result.write(records, output)}", file=sys.stderr)
    else:
        for line in result.lines(records):
            print(line, flush=True)


def _score(as_json: bool = False, **options: Any) -> None:
    result = sectionwise.score(**options)
    print(json.dumps(result.to_record()) if as_json else result.to_text(), flush=True)


def _train(**options: Any) -> None:
    from sectionwise.runtime.processes import is_main_process
    from sectionwise.summaries.stages.launch import train

    table = train(**options)
    if is_main_process():
        print(table.to_string(index=False))


def _run(
    target: str,
    parameters: Sequence[tuple[str, str]] = (),
    sweeps: Sequence[str] = (),
    kernel: str | None = None,
    publish: bool = False,
    copy_to: Path | None = None,
    notebooks: Path | None = None,
    **named: str,
) -> None:
    from sectionwise.report import publish as publishing
    from sectionwise.runtime.notebooks import copy_notebooks, find_notebooks, run_notebooks
    from sectionwise.runtime.sweeps import run_sweep
    from sectionwise.runtime.workspace import Workspace

    found = find_notebooks(target, notebooks)
    if copy_to:
        copy_notebooks(found, copy_to)
        print(f"Copied {len(found)} to {copy_to}. Run them with: sectionwise run {target} --notebooks {copy_to}")
        return
    values = dict(parameters) | named
    workspace = Workspace(values.pop("workspace", ""))
    if sweeps:
        if publish:
            raise UsageError("A sweep is not published: run the value that you choose with --publish.")
        print(f"The table is in {run_sweep(found, workspace, values, sweeps, kernel)}")
        return
    if publish:
        publishing.require_checkout(Path.cwd())
    run_notebooks(found, workspace, values, kernel)
    if publish:
        by_digit = {
            "1": publishing.publish_summaries,
            "2": publishing.publish_simplifier,
            "3": publishing.publish_speed,
        }
        by_digit.get(found[0].name[0], publishing.publish)(workspace, Path.cwd())
        print("Published to this checkout: git status lists what changed.")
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
