from .bayes import Bayes as Bayes
from .first import FirstSense as FirstSense
from .joint_lesk import JointLesk as JointLesk
from .lesk import Lesk as Lesk
from .profiles import ProfileMethod as ProfileMethod
