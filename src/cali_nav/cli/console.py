"""`cali console`: a web page from which to watch, tune and stop a running stack."""

from argparse import ArgumentParser, Namespace

from cali_nav.cli import options
from cali_nav.robot import load_robot


def declare(parser: ArgumentParser) -> None:
    options.add_robot(parser)
    options.add_namespace(parser)
    parser.add_argument(
        "--port", type=options.whole_number(0, 65535), help="default: 8642, or any that is free"
    )
    parser.add_argument(
        "--host", default="127.0.0.1", help="an IPv4 address; 0.0.0.0 lets a phone in as well"
    )


def run(arguments: Namespace) -> None:
    from cali_nav.console.server import serve

    serve(load_robot(arguments.robot), arguments.namespace, arguments.host, arguments.port)
