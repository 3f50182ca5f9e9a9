"""Runs the console: ROS on two threads, and the web on the main one."""

import asyncio
import ipaddress
import secrets
import socket
from concurrent.futures import ThreadPoolExecutor

import psutil
import segno
from aiohttp import web
from rclpy.executors import Executor, SingleThreadedExecutor

from cali_nav.console.controls import Controls
from cali_nav.console.lookout import Lookout
from cali_nav.console.routes import Routes
from cali_nav.errors import InputError
from cali_nav.nodes.executor import QuickExecutor
from cali_nav.nodes.spinning import ros_executor
from cali_nav.processes import StopRequest, stop_requests
from cali_nav.robot import Robot
from cali_nav.tuning import give_way, settle

USUAL_PORT = 8642


def serve(robot: Robot, namespace: str, host: str, port: int | None) -> None:
    give_way()
    stop = stop_requests()
    with (
        _listen(host, port) as listener,
        ros_executor([], QuickExecutor, sends_images=False) as hearing,
        ThreadPoolExecutor(2) as threads,
    ):
        lookout, asking = Lookout(robot, namespace), SingleThreadedExecutor()
        controls = Controls(robot, lookout)
        hearing.add_node(lookout)
        asking.add_node(controls)
        spinners = [threads.submit(_spin, executor, stop) for executor in (hearing, asking)]
        try:
            asyncio.run(_serve_pages(Routes(lookout, controls), listener, stop))
        finally:
            stop.make()
        for spinner in spinners:
            spinner.result()
        controls.destroy_node()


def _spin(executor: Executor, stop: StopRequest) -> None:
    try:
        while not stop.made:
            executor.spin_once(timeout_sec=0.2)
    finally:
        # A page must not go on showing what is no longer heard.
        stop.make()


async def _serve_pages(routes: Routes, listener: socket.socket, stop: StopRequest) -> None:
    token = secrets.token_hex(16)
    runner = web.AppRunner(routes.application(token), access_log=None, shutdown_timeout=0.5)
    await runner.setup()
    await web.SockSite(runner, listener).start()
    settle()
    _announce(listener, token)
    while not stop.made:
        await asyncio.sleep(0.2)
    await runner.cleanup()


def _listen(host: str, port: int | None) -> socket.socket:
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise InputError(f"The console cannot listen on {host}:{port}: {error.strerror}.") from None


def _announce(listener: socket.socket, token: str) -> None:
    bound, port = listener.getsockname()
    own = [a for each in psutil.net_if_addrs().values() for a in each if a.family == socket.AF_INET]
    for host in [address.address for address in own] if bound == "0.0.0.0" else [bound]:
        print(f"Console: {(url := f'http://{host}:{port}/{token}/')}", flush=True)
        if not ipaddress.ip_address(host).is_loopback:
            segno.make(url).terminal(compact=True)
