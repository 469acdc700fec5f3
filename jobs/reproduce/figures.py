"""Each sweep, and the command that draws or tabulates each file of results/ from it."""
UNIT = "C is in lcsweep's unit, 100 times that of the thesis."
MEDIANS = f'--caption "Medians over 20 seeds; any bands show quartiles. {UNIT}"'
SGD, ASGD = "--where learner.kind=svm,sgd", "--where learner.kind=svm,asgd"

SWEEPS: dict[str, dict[str, str]] = {
    "thesis/table2": {
        "thesis-table2.csv": "dips"},
    "thesis/random8-dimension": {
        "thesis-figure4.svg": f"plot {SGD} --log none --columns 3 {MEDIANS}",
        "thesis-figure10.svg": f"plot {ASGD} --log none --columns 3 {MEDIANS}",
        "dip.svg": "plot --where n=200 --where svm.C=1000,1e5 --where 'learner!=sgd' "
                   f"{SGD} --log none --caption \"Medians and quartiles over 20 seeds. {UNIT}\""},
    "thesis/random8-noise": {
        "thesis-figure5.svg": f"plot {SGD} --log none --columns 3 {MEDIANS}",
        "thesis-figure11.svg": f"plot {ASGD} --log none --columns 3 {MEDIANS}"},
    "thesis/fixed4": {"thesis-figure6.svg": f"plot --log none --columns 2 {MEDIANS}"},
    "thesis/jumps": {
        "thesis-jumps.svg": "plot --where seed=0 --log none "
                            f"--caption \"One seed, C = 10. {UNIT}\"",
        "thesis-jumps.csv": "dips",
        "thesis-figure7.svg": "inspect --where n=3 --where learner.kind=svm --where seed=0 "
                              "--where size={jump} --caption "
                              f"\"The planes before and after the largest jump, C = 10. {UNIT}\""},
    "thesis/stability": {
        "thesis-stability.svg": "plot --combine min --statistic mean --log none "
                                "--y-label 'accuracy of the worst of 21 shuffles (%)'",
        "thesis-stability.csv": "summary --average --combine sd"},
    "thesis/irrelevant": {"thesis-irrelevant.svg": f"plot --log none --columns 2 {MEDIANS}"},
    "thesis/rcv1": {"thesis-figure8.svg": f"plot --log none --band none {MEDIANS}"},
    "thesis/rcv1-epochs": {
        "thesis-figure8d.svg": "plot -x epochs --log x --y-range 86.5..89.5  "
                               "--caption "
                               f"\"400 rows; medians and quartiles; C = 1e5. {UNIT}\""},
    "thesis/canyon": {
        "thesis-figure9.svg": "plot -y canyon --against svm --where seed=0 --caption "
                              f"\"The 20 closest pairs among 400 rows, C = 1e5. {UNIT}\""},
    "thesis/asgd": {"thesis-figure12.svg": "plot --log none"},
    "survey/table1": {"survey-table1.csv": "summary --by-size --this-file"},
    "survey/figure2": {
        "survey-figure2.svg": "plot -x steps --log x --free-y --columns 3"},
    "survey/trial3": {
        "survey-trial3.svg": "plot -y expected_loss --heat steps --where lambda=0.1 --log xy"},
    "examples/same-preprocessing": {
        "same-preprocessing.svg": "plot --where svm.C=100,1e5 --log none --columns 3"},
    "examples/optimization-error": {
        "optimization-error.svg": "plot -x optimization_error --log x --caption 'Each point is a "
                                  "number of epochs, or an epsilon; C = 1e5. Medians and quartiles "
                                  "over 20 seeds.'"},
    "examples/double-descent": {"double-descent.svg": "plot --log x"},
}
