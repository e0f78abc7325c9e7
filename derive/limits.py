"""The limits on input. Each is well above what real notes need; docs/limits.md explains them."""

# Past these, a file is refused.
FILE_BYTES = 50_000_000  # notebooks carry their pictures
TEXT_CHARACTERS = 2_000_000  # of a note, or of a notebook's Markdown cells
TEXT_LINES = 100_000
NOTE_FORMULAS = 50_000
NOTE_TOKENS = 1_000_000  # in all of a note's formulas
PROJECT_LOADS = 2_000  # past this, the files that a project loads are left out

# Past these, a formula is undecided.
FORMULA_CHARACTERS = 20_000
NESTING_DEPTH = 50  # of brackets, braces and environments
OPERATION_DEPTH = 100  # which needs no brackets, as in sin sin sin x
MACRO_TOKENS = 20_000  # produced by expansion in one formula
NUMBER_DIGITS = 100

# Past this, a note's later formulas that use macros are undecided.
NOTE_MACRO_TOKENS = 500_000

# Backstops. The judge's budgets count work, and end a step long before these do.
STEP_SECONDS = 20  # of processor time
PROCESS_MEGABYTES = 500
# Each stop means checking the note again. After so many, or so many by the clock, the rest of it is undecided.
STOPS_PER_NOTE = 24
TIMEOUTS_PER_NOTE = 6
# In a report, a formula that takes longer is shown as source. After so many, all the rest are.
TYPESETTING_SECONDS = 0.5
TYPESETTING_STOPS = 12

# Our matrices are tiny, so a pool of BLAS threads only costs time and memory.
ONE_BLAS_THREAD = dict.fromkeys(
    ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
