"""The guide as JSON."""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import Any

from derive.derivation import Form, JudgedErratum, JudgedRemark, Quoted, Step, WorkedResult
from derive.judge import Judgement
from derive.language.printing import text
from derive.rederiving import Rederivation
from derive.report.guide.book import Book
from derive.report.guide.formulas import latex, plain
from derive.report.guide.notebooks import script_path
from derive.report.values import rounded, told_apart

RESULTS = "results.json"
SCHEMA = 1


def json_files(book: Book) -> dict[str, bytes]:
    report = {
        "schema": SCHEMA,
        "seed": book.seed,
        "results": [_result(worked) for worked in book.results.values()],
        "errata": [_erratum(judged) for judged in book.errata],
        "remarks": [_remark(judged) for chapter in book.chapters for judged in chapter.remarks],
    }
    return {RESULTS: (json.dumps(report, indent=1, ensure_ascii=False) + "\n").encode()}


def _result(worked: WorkedResult) -> dict[str, Any]:
    result = worked.result
    return {
        "id": result.id,
        "chapter": result.chapter,
        "title": plain(result.title),
        "verdict": worked.verdict,
        "latex": r", \quad ".join(latex(headline.formula) for headline in worked.headlines),
        "sources": [asdict(source) for source in result.sources],
        "covers": result.covers,
        "conditions": [text(condition) for condition in worked.conditions],
        "uses": worked.uses,
        "sympy": _sympy(result.id, worked.sympy) if worked.sympy else None,
        "steps": [_step(step) for step in worked.steps],
    }


def _sympy(id: str, outcome: Rederivation) -> dict[str, Any]:
    script = {"script": script_path(id)} if outcome.script else {}
    return {"agrees": outcome.agrees, **script, **({"reason": outcome.reason} if outcome.reason else {})}


def _step(step: Step) -> dict[str, Any]:
    return {
        "latex": latex(step.formula),
        "reason": plain(step.reason),
        "role": step.role,
        "trials": step.judgement.trials,
        "conditions": [text(condition) for condition in step.judgement.conditions],
        "computed": step.computed,
        "theorem": step.theorem,
        **_evidence(step.judgement),
    }


def _erratum(judged: JudgedErratum) -> dict[str, Any]:
    erratum = judged.erratum
    return {
        **asdict(erratum.source),
        "kind": erratum.kind,
        "title": plain(erratum.title),
        "printed": _form(erratum.printed),
        "original": erratum.original,
        "correct": _form(erratum.correct),
        "mended": erratum.printed.mended if isinstance(erratum.printed, Quoted) else None,
        "matters": plain(erratum.matters),
        "changes_answer": erratum.changes_answer,
        "claim": latex(judged.claim) if judged.claim is not None else None,
        **_evidence(judged.judgement),
        "confirmed": judged.confirmed,
        "result": erratum.result,
        "covers": list(erratum.covers),
    }


def _remark(judged: JudgedRemark) -> dict[str, Any]:
    remark = judged.remark
    return {
        **asdict(remark.source),
        "title": plain(remark.title),
        "text": plain(remark.text),
        "claim": latex(judged.claim) if judged.claim is not None else None,
        **_evidence(judged.judgement),
        "result": remark.result,
        "covers": list(remark.covers),
    }


def _evidence(judgement: Judgement | None) -> dict[str, Any]:
    example = judgement.counterexample if judgement else None
    values = {name.replace("\\", ""): rounded(value, 6) for name, value in example.values.items()} if example else None
    return {
        "verdict": judgement.verdict if judgement else None,
        "evidence": judgement.reason if judgement else None,
        "counterexample": values,
        "sides": told_apart(example.left, example.right) if example else None,
    }


def _form(form: Form) -> str:
    return form.text if isinstance(form, Quoted) else plain(form) if isinstance(form, str) else latex(form)
