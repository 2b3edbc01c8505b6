from .bayes import Model as Model
from .examples import Example as Example
from .results import TaggedText as TaggedText
from .results import TaggedWord as TaggedWord
from .tagger import Tagger as Tagger
from .training import train as train
from .unknown import UnknownWord as UnknownWord
