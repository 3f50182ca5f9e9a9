from itertools import count, islice

from cali_nav.parallel import MAX_WORKERS, in_parallel


def test_results_keep_their_order_and_an_endless_input_is_not_read_far_ahead():
    numbers = count()
    assert list(islice(in_parallel(str, numbers), 50)) == list(map(str, range(50)))
    assert next(numbers) <= 51 + 2 * MAX_WORKERS
