"""Takes out of a firm's template whatever its readers cannot see, but the buyer could find."""

from typing import Any

from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE as LINK
from docx.oxml.ns import nsmap, qn
from docx.oxml.parser import parse_xml
from lxml import etree  # type: ignore[import-untyped]

_NOTES = {LINK.FOOTNOTES: "footnote", LINK.ENDNOTES: "endnote"}
_LOOK = {LINK.STYLES, LINK.NUMBERING, LINK.SETTINGS, LINK.THEME, LINK.FONT_TABLE, *_NOTES}
_UNSEEN = """.//w:commentRangeStart | .//w:commentRangeEnd | .//w:r[w:commentReference]
| .//w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]]"""
_TRACKED = ".//*[@w:author and not(self::w:comment)]"
_PRIVATE_SETTINGS = """w:attachedTemplate | w:docVars | w:mailMerge | w:rsids | w:updateFields
| w:trackRevisions | w:documentProtection | w:writeProtection | w:saveThroughXslt"""


def stories(document: Document) -> list[Any]:
    """The body, and every header and footer."""
    links = document.part.rels.values()
    margins = (link.target_part for link in links if link.reltype in (LINK.HEADER, LINK.FOOTER))
    return [document.element, *(part.element for part in margins)]


def scrub(document: Document) -> str | None:
    """Returns what is wrong, if the template holds something that only a person can settle."""
    _keep_links(document.part.package, {LINK.OFFICE_DOCUMENT})  # drops all its properties
    for story in stories(document):
        _remove(story, _UNSEEN)
    used = _find(document.element, "//@r:*")
    _keep_links(document.part, _LOOK, used)
    _drop_unused_notes(document)
    _remove(document.settings.element, _PRIVATE_SETTINGS)
    _keep_links(document.part.part_related_by(LINK.SETTINGS), set())
    if any(_find(story, _TRACKED) for story in stories(document)):
        return "it has tracked changes. Accept or reject them"
    for link in document.part.package.iter_rels():
        if link.is_external and not link.target_ref.lower().startswith(("http", "mailto:", "tel:")):
            return f"it links to the file {link.target_ref}. Embed that file, or remove the link"
    return None


def _keep_links(owner: Any, kinds: set[str], ids: Any = ()) -> None:
    """A part that nothing links to is not saved."""
    for link in list(owner.rels.values()):
        if link.reltype not in kinds and link.rId not in ids:
            del owner.rels[link.rId]


def _drop_unused_notes(document: Document) -> None:
    for link in document.part.rels.values():
        if kind := _NOTES.get(link.reltype):
            used = _find(document.element, f"//w:{kind}Reference/@w:id")
            notes = parse_xml(link.target_part.blob)
            for note in _find(notes, f"w:{kind}[not(@w:type) or @w:type='normal']"):
                if note.get(qn("w:id")) not in used:
                    notes.remove(note)
            _keep_links(link.target_part, set(), _find(notes, "//@r:*"))
            link.target_part._blob = etree.tostring(notes, xml_declaration=True, encoding="UTF-8")


def _remove(root: Any, path: str) -> None:
    for element in _find(root, path):
        element.getparent().remove(element)


def _find(root: Any, path: str) -> Any:
    return etree.XPath(path, namespaces=nsmap)(root)
