"""What every importer works with."""

from typing import TypedDict

from ..model import Declaration, Location, Omission, Template
from ..model.declarations import OmissionKind
from .clang.frontend import Frontend
from .clang.libclang import Cursor
from .request import ParseRequest
from .select.index import Index
from .types.conversion import Types
from .types.naming import Names


class Described(TypedDict):
    """The fields that all declarations have."""

    name: str
    parent: str
    location: Location
    doc: str


class Context:
    def __init__(self, request: ParseRequest, frontend: Frontend) -> None:
        self.request = request
        self.is_cpp = request.language == "c++"
        self.frontend = frontend
        self.files = frontend.files
        self.names = Names(self.is_cpp)
        self.types = Types(self.names, "__WCHAR_UNSIGNED__" not in request.predefined)
        self.index = Index(request, frontend.unit.declarations(), self.files, self.names)
        self.holds_pointers: dict[int, bool] = {}
        self.operands: dict[int, tuple[str, list[list[str]]]] = {}
        """What `offer_operators` has read of each template, which it holds against every class."""
        self.omissions: dict[tuple[str, str, Location], Omission] = {}
        self.templates: dict[tuple[str, str, str], Template] = {}

    def describe(self, cursor: Cursor, name: str, parent: str) -> Described:
        location, doc = self.files.locate(cursor), self.files.doc(cursor)
        return {"name": name, "parent": parent, "location": location, "doc": doc}

    def omit(self, cursor: Cursor, name: str, parent: str, kind: OmissionKind, reason: str) -> None:
        location = self.files.locate(cursor)
        self.omit_imported(Declaration(name=name, parent=parent, location=location), kind, reason)

    def omit_imported(self, declaration: Declaration, kind: OmissionKind, reason: str) -> None:
        self.add_omission(Omission.of(declaration, kind, reason))

    def add_omission(self, omission: Omission) -> None:
        self.omissions[omission.parent, omission.name, omission.location] = omission
