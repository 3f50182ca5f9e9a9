from cali_nav.reporting.reference import PAGE, reference_page


def test_the_reference_page_is_current():
    assert PAGE.read_text() == reference_page(), "run: python -m cali_nav.reporting.reference"
