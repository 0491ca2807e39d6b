"""`ratecard serve`: preview the publishable folder."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def serve(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="A folder that `ratecard build` wrote.")
    ] = Path("public"),
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    base_path: Annotated[
        str, typer.Option(metavar="PATH", help="Serve under this sub-path, as GitHub Pages does.")
    ] = "/",
) -> None:
    """Preview the site and the feed on this machine."""
    from ratecard.cli import console
    from ratecard_site.preview import Preview

    if not (folder / "index.html").is_file():
        console.fail(f"{folder} holds no site; `ratecard build --offline --out {folder}` makes one")
    try:
        server = Preview(folder, host, port, base_path)
    except OSError as error:
        console.fail(f"cannot listen on {host} port {port}: {error.strerror}")
    with server, suppress(KeyboardInterrupt):
        console.out.print(f"Serving {folder} at {server.url} (Ctrl+C stops it)")
        server.serve_forever()
