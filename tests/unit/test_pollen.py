import sysconfig

from hey_reachy.links.pollen.importing import PACKAGE, usual_folders


def test_the_data_of_a_dashboards_app_is_found_in_its_package(tmp_path, monkeypatch):
    monkeypatch.setattr(sysconfig, "get_path", lambda _: str(tmp_path))
    (tmp_path / PACKAGE).mkdir()

    assert tmp_path / PACKAGE in usual_folders()
