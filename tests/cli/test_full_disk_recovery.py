"""The launcher's part in recovering from a disk that another program has filled."""

import signal

import psutil

from drollery.launcher import binaries, nats, supervisor
from drollery.launcher.data_directory import DataDirectory
from drollery_core.storage import disk_space
from tests.installation import wait_until


def test_nats_is_restarted_if_it_hangs_on_a_full_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(disk_space, "RESERVE_MEGABYTES", 1 << 40)
    monkeypatch.setattr(supervisor, "FULL_DISK_RESTART_SECONDS", 0)
    monkeypatch.setattr(nats, "PROBE_SECONDS", 1)
    data, messages = DataDirectory(tmp_path), []
    data.clear_scratch()
    processes = supervisor.ProcessSupervisor(data)

    def find_servers():
        running = psutil.process_iter(["cwd"])
        return [process for process in running if process.info["cwd"] == str(data.scratch)]

    try:
        nats.start_server(binaries.find_nats_server(), data, processes)
        (hung_server,) = find_servers()
        hung_server.send_signal(signal.SIGSTOP)
        processes.supervise_processes(messages.append)

        wait_until(lambda: not hung_server.is_running() and find_servers(), 60)
    finally:
        processes.stop()

    assert messages[0].endswith("Until then, uploads are refused.")
    assert messages[1].startswith("nats stopped, and is starting again. The disk for the data")
