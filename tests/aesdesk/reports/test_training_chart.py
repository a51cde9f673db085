from matplotlib.figure import Figure

from aesdesk.reports.charts import Charts, Colours


def test_a_run_that_learns_nothing_is_drawn_on_the_whole_scale():
    history = [{"epoch": n, "loss": 0.5 - n / 1000, "qwk": n / 100} for n in (1, 2, 3)]
    Charts(figure := Figure(), Colours(*["black"] * 5)).training_curves(history, 30)
    loss, agreement = figure.axes
    assert loss.get_ylim()[0] <= 0 and agreement.get_ylim()[0] <= 0 and agreement.get_ylim()[1] == 1
    assert agreement.get_xlim()[1] > 30
