"""Move the hints and the solutions into two final chapters, so that reading a hint reveals no solution."""

import html
from typing import NamedTuple

from tools.book.pdf.assembly import Chapter, parse_html
from tools.book.pdf.page_numbers import render_page_link

from bs4 import Tag


class Answer(NamedTuple):
    hint_html: str
    solution_html: str


def append_hints_and_solutions(chapters: list[Chapter]) -> list[Chapter]:
    hint_sections, solution_sections = [], []
    for chapter in chapters:
        if answers := extract_answers(chapter):
            heading = f"<h2>{html.escape(chapter.title)}</h2>"
            hint_sections += [heading, *(answer.hint_html for answer in answers)]
            solution_sections += [heading, *(answer.solution_html for answer in answers)]
    part = chapters[-1].part
    return [
        *chapters,
        _build_chapter("Hints", part, hint_sections),
        _build_chapter("Solutions", part, solution_sections),
    ]


def _build_chapter(title: str, part: str, sections: list[str]) -> Chapter:
    name = title.lower()
    body = parse_html(f'<section id="{name}"><h1>{title}</h1>{"".join(sections)}</section>')
    return Chapter(name, part, title, body)


def extract_answers(chapter: Chapter) -> list[Answer]:
    """Replace each exercise's hint, solution and explanation in ``chapter`` with links, and return them."""
    solution_cells = chapter.body.select(".tag_solution")
    return [
        _extract_answer(chapter.name, number, cell) for number, cell in enumerate(solution_cells, start=1)
    ]


def _extract_answer(chapter_name: str, number: int, solution_cell: Tag) -> Answer:
    hint = solution_cell.find_previous_sibling("details")
    explanation = solution_cell.find_next_sibling("details")
    assert hint and explanation, f"{chapter_name}: exercise {number} lacks its hint or its explanation"
    exercise_id, hint_id, solution_id = (
        f"{chapter_name}--{kind}-{number}" for kind in ("exercise", "hint", "solution")
    )
    exercise = parse_html(f'<div class="exercise" id="{exercise_id}"></div>').select("div")[0]
    exercise.extend(_find_question_elements(chapter_name, number, hint))
    links = f"{render_page_link(hint_id, 'Hint: page ')} {render_page_link(solution_id, 'Solution: page ')}"
    exercise.append(parse_html(f'<p class="answer-links">{links}</p>'))
    hint.insert_before(exercise)

    label = f"<strong>Exercise {number}.</strong>"
    hint.select("p")[0].insert(0, parse_html(f"{label} "))
    hint_html = f'<div class="hint" id="{hint_id}">{_extract_content(hint)}</div>'
    heading = f'<p class="solution-heading">{label} {render_page_link(exercise_id, "Question: page ")}</p>'
    content = f'<div class="cell">{_extract_content(solution_cell)}</div>{_extract_content(explanation)}'
    return Answer(hint_html, f'<div class="solution" id="{solution_id}">{heading}{content}</div>')


def _find_question_elements(chapter_name: str, number: int, hint: Tag) -> list[Tag]:
    """Return the siblings before ``hint``, from the paragraph that starts with the exercise's ``number``."""
    elements: list[Tag] = []
    for element in hint.find_previous_siblings(True):
        elements.insert(0, element)
        if element.name == "p" and element.get_text().startswith(f"{number}."):
            return elements
    raise ValueError(f"{chapter_name}: no paragraph before hint {number} starts with '{number}.'")


def _extract_content(element: Tag) -> str:
    """Remove ``element`` from its document, and return its inner HTML with every ``<details>`` unfolded."""
    for summary in element.select("summary"):
        summary.decompose()
    for details in element.select("details"):
        details.unwrap()
    return element.extract().decode_contents()
