from .proofreading import Proofreader as Proofreader
from .proofreading import Suspect as Suspect
from .proofreading import proofread as proofread
from .shares import SenseShare as SenseShare
from .shares import dominance as dominance
from .translation import Translation as Translation
from .translation import Translator as Translator
from .translation import translate as translate
