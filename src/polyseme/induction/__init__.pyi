from .contexts import Collocation as Collocation
from .contexts import Line as Line
from .novelty import Departure as Departure
from .novelty import departures as departures
from .senses import InducedSense as InducedSense
from .senses import InducedSenses as InducedSenses
from .senses import induce as induce
from .senses import lexicon_of as lexicon_of
