"""The learning curve of the review screen's prealigner."""

from typing import TYPE_CHECKING

from . import theme

if TYPE_CHECKING:
    import altair as alt
    import pandas as pd


def learning_chart(curve: "pd.DataFrame | alt.NamedData", *, width: int = 420) -> "alt.LayerChart":
    """Work left on held-out pairs by round, with and without learning. See `LearningLoop.curve`."""
    import altair as alt

    names = ["without learning", "with learning"]
    base = (
        alt.Chart(curve)
        .transform_fold(["unlearned", "after"], as_=["key", "work"])
        .transform_calculate(model=f"datum.key == 'after' ? '{names[1]}' : '{names[0]}'")
        .encode(
            x=alt.X("done:Q", title="pairs done").axis(format="d", tickMinStep=1, tickCount=5, grid=False),
            y=alt.Y("work:Q", title="work left").axis(format=".0%", tickCount=4),
            color=alt.Color("model:N", title=None)
            .scale(domain=names, range=[theme.GREY, theme.PREALIGNMENT])
            .legend(orient="top"),
        )
    )
    points = base.mark_point(filled=True, opacity=1).encode(
        size=alt.when("datum.key == 'after'").then(alt.value(40)).otherwise(alt.value(150)),
        shape=alt.Shape("model:N", title=None).scale(domain=names, range=["diamond", "circle"]),
        tooltip=["done:Q", "held_out:Q", alt.Tooltip("work:Q", format=".1%"), "accepted:N"],
    )
    return theme.styled(alt.LayerChart(layer=[base.mark_line(), points], width=width, height=150))
