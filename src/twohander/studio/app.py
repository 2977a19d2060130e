"""Puts the routes together, and turns errors into answers."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from twohander.api.edit import Stale
from twohander.api.holding import Busy
from twohander.core.errors import TwohanderError, exit_status, explained
from twohander.studio.context import Context
from twohander.studio.guard import Guard
from twohander.studio.routes import critic, episodes, hosts, jobs, show

# The Windows registry may call these plain text, and browsers then refuse them as modules.
mimetypes.add_type("text/javascript", ".js")

_STATIC = Path(__file__).parent / "static"
_BY_EXIT_STATUS = {1: 502, 2: 400, 3: 402}


def studio_app(context: Context, token: str, port: int) -> Guard:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.context = context
    page = (_STATIC / "index.html").read_text("utf-8").replace("TOKEN", token)

    @app.get("/")
    def front_page() -> HTMLResponse:
        return HTMLResponse(page)

    @app.exception_handler(TwohanderError)
    def refused(_: Request, error: TwohanderError) -> JSONResponse:
        status = 409 if isinstance(error, Stale | Busy) else _BY_EXIT_STATUS[exit_status(error)]
        return JSONResponse({"detail": explained(error)}, status)

    @app.exception_handler(RequestValidationError)
    def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        fault = error.errors()[0]
        return JSONResponse({"detail": f"{fault['loc'][-1]}: {fault['msg']}."}, 400)

    for routes in (show, episodes, jobs, hosts, critic):
        app.include_router(routes.router)
    app.mount("/static", StaticFiles(directory=_STATIC))
    return Guard(app, token, port)
