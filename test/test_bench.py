import json
import subprocess


def test_the_benchmark_drives_the_real_stack_and_reports_each_goal(tmp_path, monkeypatch):
    """It asserts no time, only that each was measured."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    command = ["cali", "bench", "--quick", "--seconds", "2", "--json", tmp_path / "bench.json"]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    results = json.loads((tmp_path / "bench.json").read_text())
    assert "Baseline ÷ delay" in printed
    assert results["stages"]["primitives"] >= 200
    assert len(results["usual"]) == 2
    for run in results["usual"]:
        assert 0 < run["delay"]["median"] <= run["delay"]["p99"]
        assert run["moving_share"] > 0.5
        assert run["nodes_with_torch"] == 0
        assert 0 < run["memory_mb"] < run["rss_mb"]
