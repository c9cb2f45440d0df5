"""From a course site's zip, or a folder, to each student's own files."""

import hashlib
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ai.coursework import programs, sites
from ai.coursework.archives import Files, Reader, TooLargeError
from ai.lab.errors import UserError
from ai.lab.words import distinct

MAX_STUDENTS = 1000
ZIP_DEPTH = 3
NOT_DATA = (
    ".zip", ".rar", ".7z", ".tar", ".gz", ".tgz", ".ipynb", ".pyc",
    ".pdf", ".doc", ".docx", ".odt", ".pages", ".rtf", ".java", ".c", ".cpp", ".js",
)  # fmt: skip
"""Lying loose in a folder, such a file is some student's work, unless a program names it."""


class Student(NamedTuple):
    name: str
    id: str = ""
    """The course site's, if it gives one."""


class Submission(NamedTuple):
    student: Student
    files: Files
    program: str
    """Which of the files to run. Empty if there is none, and `problem` says why."""
    problem: str = ""
    note: str = ""

    @property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(self.program.encode(errors="replace"))
        for path, content in sorted(self.files.items()):
            digest.update(f"{path!a} {len(content)}".encode() + content)
        return digest.hexdigest()


def read(
    source: Path, function: str, ignored: Collection[Path] = (), taken: Collection[str] = ()
) -> dict[str, Submission]:
    """Every student's submission, under a label that no other has and that is not `taken`.

    `function` is what the students were asked to write. `ignored` are the marker's own outputs.
    """
    reader = Reader()
    try:
        found = _Sorter(reader, function).submissions(reader.read(source, ignored))
    except TooLargeError as error:
        raise UserError(f"Cannot read {source}: {error}.") from error
    if not 1 <= len(found) <= MAX_STUDENTS:
        raise UserError(
            f"{source} holds the work of {len(found):,} students. It takes 1 to {MAX_STUDENTS:,}."
        )
    found.sort(key=lambda submission: submission.student)
    students = [submission.student for submission in found]
    shared = {name for name, count in Counter(s.name for s in students).items() if count > 1}
    labels = [f"{s.name} ({s.id})" if s.id and s.name in shared else s.name for s in students]
    return dict(zip(distinct(labels, taken), found, strict=True))


def _inside(files: Files, folder: str) -> Files:
    inside = {
        p.removeprefix(folder): content for p, content in files.items() if p.startswith(folder)
    }
    return {path: content for path, content in inside.items() if path}


def _top(path: str) -> str:
    """The loose file itself, or its outermost folder with the slash."""
    return "".join(path.partition("/")[:2])


class _Sorter:
    def __init__(self, reader: Reader, function: str) -> None:
        self._reader, self._function = reader, function

    def submissions(self, files: Files) -> list[Submission]:
        uploads = sites.uploads(files, self._function)
        tops = {top for top in map(_top, files) if top.lower().endswith(("/", ".py", *NOT_DATA))}
        if not uploads and len(tops) == 1:
            # A zip of a folder, or a folder with the zip in it: unless it is one student's.
            (top,) = tops
            inner = self.submissions(self._opened(files, top))
            if any(s.student.id for s in inner) or sum(map(self._is_program, inner)) > 1:
                return inner
        rest = {path: content for path, content in files.items() if path not in uploads}
        return [*self._from_site(files, uploads), *self._from_folder(rest)]

    def _opened(self, files: Files, top: str) -> Files:
        try:
            return self._reader.unzip(files[top]) if top.endswith(".zip") else _inside(files, top)
        except TooLargeError:
            raise
        except UserError:
            return {}

    def _is_program(self, submission: Submission) -> bool:
        source = submission.files.get(submission.program, b"")
        return programs.outline(source, self._function).offer == programs.DEFINES

    def _from_site(self, files: Files, uploads: dict[str, sites.Upload]) -> Iterator[Submission]:
        paths = defaultdict(list)
        for path in sorted(uploads, key=lambda p: (uploads[p].attempt, len(uploads[p].file))):
            paths[uploads[path].key].append(path)
        for own in paths.values():
            attempts: dict[object, dict[str, bytes]] = defaultdict(dict)
            for path in own:
                upload, content = uploads[path], files[path]
                if upload.file:
                    attempt = attempts[upload.attempt]
                    # The number in layer-1.npy may be the student's own, so data has both names.
                    if not (upload.sent_as and upload.file.endswith((".py", ".ipynb", ".zip"))):
                        attempt[upload.file] = content
                    name = upload.sent_as or upload.file
                    attempt[upload.file if name in attempt else name] = content
            named = max((uploads[path] for path in own), key=lambda upload: bool(upload.name))
            student = Student(named.name or named.id, named.id)
            yield self._submission(student, list(attempts.values()), "late" * named.is_late)

    def _from_folder(self, files: Files) -> Iterator[Submission]:
        """Each loose program, folder and zip is a student's, but for what the programs use."""
        loose = {path: content for path, content in files.items() if "/" not in path}
        sources = {
            path: found
            for path, content in loose.items()
            if (found := programs.as_python(path, content, self._function))
        }
        outlines = {p: programs.outline(code, self._function) for p, (_, code) in sources.items()}
        modules = {name[:-3]: path for path, (name, _) in sources.items()}
        imported = {n for path, each in outlines.items() for n in each.imports if n + ".py" != path}
        agents = {
            name for name, path in modules.items() if outlines[path].offer == programs.DEFINES
        }
        words = {word for outline in outlines.values() for word in outline.words}
        parts: dict[str, dict[str, bytes]] = defaultdict(dict)
        for path, content in files.items():
            parts[_top(path)][path] = content

        data: dict[str, bytes] = {}
        others = []
        for top in sorted(parts.keys() - sources.keys()):
            is_work = top.endswith("/") or top.lower().endswith(NOT_DATA)
            is_used = top in words or (top.endswith("/") and top[:-1] in imported | words)
            if is_work and (not is_used or programs.count(parts[top], self._function)):
                others.append(top)
            if is_used or not is_work:
                data |= parts[top]

        def needs(path: str, found: dict[str, bytes]) -> dict[str, bytes]:
            """A loose program's own file, and the helpers that it imports."""
            found.update([sources[path]])
            for name in outlines[path].imports & modules.keys():
                is_library = name in agents and name in sys.stdlib_module_names
                if f"{name}.py" not in found and not is_library:
                    needs(modules[name], found)
            return found

        for path, (name, _) in sources.items():
            if name[:-3] in agents or name[:-3] not in imported:
                own = needs(path, {})
                shared = ", ".join(sorted(n for n in own if n != name and n[:-3] in agents))
                note = f"imports {shared}, which has a row of its own" * bool(shared)
                yield Submission(Student(name[:-3]), data | own, name, note=note)
        for top in others:
            if top.endswith("/"):
                yield self._submission(Student(top[:-1]), [_inside(parts[top], top)])
            elif (stem := PurePosixPath(top).stem) not in modules or top.lower().endswith(".zip"):
                yield self._submission(Student(stem), [parts[top]])

    def _submission(
        self, student: Student, attempts: Sequence[Files], note: str = ""
    ) -> Submission:
        """A later attempt's files replace an earlier one's, and its program is the one to run."""
        files: dict[str, bytes] = {}
        problems: list[str] = []
        latest: Files = {}
        for attempt in attempts:
            latest = programs.with_python(self._unzipped(attempt, problems), self._function)
            files |= latest
        found = programs.candidates(files, self._function, latest)
        if not found:
            sent = [path for path in files if not path.endswith("/")]
            only = f", only {', '.join(sent[:5])}{', …' * (len(sent) > 5)}" if sent else ""
            problem = problems[0] if problems else f"has no Python file that can be read{only}"
            return Submission(student, {}, "", problem, note)
        choice = f"ran {found[0]}, not {', '.join(found[1:4])}" if found[1:] else ""
        notes = "; ".join(filter(None, (note, choice, *problems)))
        return Submission(student, files, found[0], note=notes)

    def _unzipped(self, files: Files, problems: list[str], depth: int = ZIP_DEPTH) -> Files:
        """With the contents of each zip beside it."""
        found: dict[str, bytes] = {}
        for path, content in files.items():
            if depth and path.lower().endswith(".zip"):
                folder = "".join(path.rpartition("/")[:2])
                try:
                    inner = self._unzipped(self._reader.unzip(content), problems, depth - 1)
                except TooLargeError:
                    raise
                except UserError as error:
                    problems.append(f"has {path}, but {error}")
                else:
                    found |= {folder + name: each for name, each in inner.items()}
        return found | dict(files)
