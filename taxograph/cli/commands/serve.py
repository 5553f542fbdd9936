"""`taxograph serve`"""

from urllib.parse import urlencode

import click

from taxograph.cli import options


@click.command("serve")
@click.argument("name", required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: 0, which takes a free one]")
@click.option("--browser/--no-browser", default=True, help="Whether to open the address in a browser.")
@click.option("--corpus", metavar="FILE", help="NAME's documents: to show them in full, and to split topics.")
@options.fields
@options.store
def command(
    name: str | None, port: int, browser: bool, corpus: str | None, store: str | None, **fields: str | None
) -> None:
    """Open the workbench in a browser, on NAME or on the list of taxonomies.

    Every edit is stored at once. Only this computer can connect, and only with the address printed.
    """
    import signal
    import sys
    import threading
    import webbrowser

    from taxograph.workbench.server import Server
    from taxograph.workbench.session import Session

    if corpus and not name:
        raise click.UsageError("--corpus belongs to one taxonomy; give its NAME")
    with Session(store) as session:
        if name:
            with session.store() as opened:
                name = opened.reader(name).header.name
            if corpus:
                session.add_corpus(name, corpus, **fields)
        server = Server(session, port)
        url = f"{server.url}?{urlencode({'name': name})}" if name else server.url
        click.echo(url)
        click.echo("The workbench is running. Press Ctrl-C to stop it.", err=True)
        if browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # So that uploads are deleted, as on Ctrl-C.
        server.run()
