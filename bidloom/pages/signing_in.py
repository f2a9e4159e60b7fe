"""Signing in with a key, adding the other key, and signing out."""

import re

from starlette.responses import Response

from bidloom.api.auth import holder_of
from bidloom.errors import Forbidden
from bidloom.pages.session import Session
from bidloom.pages.visit import Visit, go

MAX_NAME = 100
# Browsers read "//host" and "/\host" as another site, and drop tabs and line breaks first.
_OWN_ADDRESS = re.compile(r"/(?!/)[!-\[\]-~]*")


def show(visit: Visit) -> Response:
    if visit.session.grants and visit.query("next") and not visit.problem:
        wanted = visit.query("role")
        if not wanted or wanted in visit.session.grants:  # signed in meanwhile, in another tab
            return go(_destination(visit))
    response = visit.render("sign-in", max_name=MAX_NAME)
    if not visit.session.grants:
        visit.session.keep(visit.request, response)
    return response


def sign_in(visit: Visit) -> Response:
    caller = holder_of(visit.field("key"))
    if caller is None:
        raise Forbidden("That is neither the submit key nor the approve key.")
    (role,) = caller.roles
    name = " ".join(visit.field("name").split())[:MAX_NAME]
    response = go(_destination(visit))
    visit.session.granted(role, name).keep(visit.request, response)
    return response


def sign_out(visit: Visit) -> Response:
    response = go("/sign-in")
    Session().keep(visit.request, response)
    return response


def _destination(visit: Visit) -> str:
    wanted = visit.query("next")
    return wanted if _OWN_ADDRESS.fullmatch(wanted) else "/"
