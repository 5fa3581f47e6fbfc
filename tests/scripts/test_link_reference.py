from link_reference import PAGE, regenerate_key_tables


def test_the_reference_of_link_keys_is_current():
    page = PAGE.read_text(encoding="utf-8")
    assert "| `depth` |" in page
    assert page == regenerate_key_tables(page), "Run scripts/link_reference.py"
