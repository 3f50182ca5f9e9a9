"""The stack, configured and active. `sim:=true` also starts Gazebo, arms and drives."""

import sys

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from cali_nav.bringup import VITAL, Bringup, all_processes
from cali_nav.isolation import enter_private_network
from cali_nav.tuning import ONE_THREAD


def generate_launch_description() -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(
            name,
            default_value="" if field.default is None else str(field.default).lower(),
            description=field.description,
        )
        for name, field in Bringup.model_fields.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=_start)])


def _start(context: LaunchContext) -> list[Action]:
    bringup = Bringup.parse(
        {name: context.launch_configurations[name] for name in Bringup.model_fields}
    )
    hints = [LogInfo(msg=enter_private_network(keep_users_domain=True))] if bringup.sim else []
    nodes = [
        Node(
            # Not by the package's executables, which pip puts where ROS does not look.
            executable=sys.executable,
            exec_name=process.name,
            arguments=["-m", process.module, *process.arguments],
            additional_env=ONE_THREAD,
            output="screen",
            on_exit=[Shutdown()] if process.name in VITAL else None,
        )
        for process in all_processes(bringup)
    ]
    return [*hints, *nodes]
