def test_a_wrong_setting_exits_with_2(product):
    done = product.command("run", MAX_MODEL_CALLS="0")

    assert (done.returncode, done.stdout) == (2, "")
    assert "MAX_MODEL_CALLS" in done.stderr
