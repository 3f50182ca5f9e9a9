from cali_nav import progress


def test_a_job_that_all_but_stands_still_is_logged_without_an_estimate(monkeypatch, capsys):
    monkeypatch.setattr(progress, "LOG_PERIOD", 0)
    with progress.progress_bar("Driving", 1) as show:
        for done in (0, 1e-30, 2e-30, 3e-30):
            show(done, "stuck")
    assert capsys.readouterr().err.splitlines()[-1] == "Driving 0% stuck"
