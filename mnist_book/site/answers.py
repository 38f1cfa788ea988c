"""HTML forms for the exercises' text answers. On the site they replace the notebook's ``check`` cell."""

import html
import json
import re

from mnist_book.exercises import load_exercises
from mnist_book.exercises.answer_types import TextAnswer

from bs4 import BeautifulSoup
from sphinx.application import Sphinx


def render_form(exercise_number: int, answer_name: str, answer_type: TextAnswer) -> str:
    rules = html.escape(json.dumps(answer_type.serialize_rules()))
    return (
        f'<form class="answer-form" data-exercise="{exercise_number}" data-rules="{rules}">'
        f"<label>{answer_name.replace('_', ' ')}"
        f' <input name="{answer_name}" placeholder="{answer_type.placeholder}"'
        ' autocomplete="off" autocapitalize="off"></label><button>Check</button><p role="status"></p></form>'
    )


def add_answer_forms(app: Sphinx, notebook_name: str, body: BeautifulSoup) -> None:
    for cell in body.select(".cell.tag_answer"):
        (exercise_number,) = map(int, re.findall(r"\bcheck\((\d+),", cell.get_text()))
        answer_types = load_exercises(notebook_name).answer_types[exercise_number]
        text_answers = {
            name: answer_type
            for name, answer_type in answer_types.items()
            if isinstance(answer_type, TextAnswer)
        }
        markup = "".join(render_form(exercise_number, *item) for item in text_answers.items())
        forms = BeautifulSoup(markup, "html.parser")
        if text_answers == answer_types:
            cell.replace_with(forms)
        else:
            cell.insert_after(forms)
            for output in cell.select(".cell_output"):  # the stored UNANSWERED_MESSAGE
                output.decompose()
        app.add_js_file("answers.js", loading_method="defer")
