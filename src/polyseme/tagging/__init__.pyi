from .learning.labelling import Example as Example
from .learning.model import Model as Model
from .learning.training import train as train
from .results import TaggedText as TaggedText
from .results import TaggedWord as TaggedWord
from .tagger import Tagger as Tagger
