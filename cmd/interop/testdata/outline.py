"""Print, as a JSON line for each file of this Python's standard library that ast
parses, its path and the lines of its functions, classes and calls."""

import ast
import json
import os
import warnings


def outline(module):
    for node in ast.walk(module):
        if isinstance(node, ast.Call):
            yield f"{node.lineno}-{node.end_lineno} Call {len(node.args) + len(node.keywords)}"
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
            yield f"{node.lineno}-{node.end_lineno} Func {getattr(node, 'name', '')}"
        elif isinstance(node, ast.ClassDef):
            yield f"{node.lineno} Class {node.name}"


warnings.simplefilter("ignore")
for folder, folders, names in os.walk(os.path.dirname(os.__file__)):
    folders[:] = [name for name in folders if name not in ("site-packages", "dist-packages")]
    for path in (os.path.join(folder, name) for name in names if name.endswith(".py")):
        try:
            with open(path, "rb") as file:
                module = ast.parse(file.read())
        except (SyntaxError, ValueError, OSError):
            continue
        print(json.dumps({"Path": path, "Outline": list(outline(module))}))
