"""harvest serve"""

from argparse import Namespace

from harvest.cli.arguments import Commands, add_command


def serve(args: Namespace) -> None:
    """Answer questions over HTTP."""
    import uvicorn
    from harvest_api.app import create_app

    uvicorn.run(create_app(args.store), host=args.host, port=args.port, access_log=False)


def register(commands: Commands) -> None:
    parser = add_command(commands, "serve", serve)
    parser.add_argument("store", metavar="STORE")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (%(default)s)")
    parser.add_argument("--port", type=int, default=8000)
