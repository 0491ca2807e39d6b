from decimal import Decimal, localcontext

from hypothesis import given
from hypothesis import strategies as st

from ratecard.model.money import MILLION, plain, scaled

per_million = st.decimals(min_value="0.000001", max_value=1000, places=6)


@given(per_million)
def test_a_rate_survives_a_trip_through_binary_floats_per_token(rate):
    assert scaled(Decimal(repr(float(rate) / 1e6)), MILLION) == rate


@given(st.decimals(min_value=0, max_value=10**12, places=20))
def test_printing_is_exact_and_has_no_exponent_or_padding(amount):
    text = plain(amount)
    assert Decimal(text) == amount
    assert "E" not in text
    assert "." not in text or not text.endswith(("0", "."))


def test_scaling_ignores_the_callers_context():
    with localcontext(prec=2):
        assert plain(scaled(Decimal("9.499999999999999e-07"), MILLION)) == "0.95"
        assert plain(scaled(Decimal("1.234567e-06"), MILLION)) == "1.234567"
