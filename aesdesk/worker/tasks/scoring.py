from collections.abc import Callable

from aesdesk.worker.requests.scoring import Score, ScoredText, WarmUp, WhichDevice
from aesdesk.worker.tasks import answers
from aesdesk.worker.tasks.annotating import Annotations
from aesdesk.worker.tasks.models import device_of, scorer_of
from aesdesk.worker.tasks.points import read_for_meaning
from trainer.encoder.engine import beside_the_encoder
from trainer.findings.alone import check_alone
from trainer.findings.topic import ClassTopic
from trainer.findings.unfamiliar import check_familiar
from trainer.job import Job
from trainer.scoring.piece import Piece
from trainer.text.english1.features import zipf


@answers(WarmUp)
def warm_up(request: WarmUp, job: Job, _: object) -> None:
    zipf("the")


@answers(WhichDevice)
def which_device(request: WhichDevice, job: Job, _: object) -> str:
    return device_of(request.wanted, job)


@answers(Score)
@beside_the_encoder
def score(request: Score, job: Job, send: Callable[[ScoredText], None]) -> str:
    scorer, texts = scorer_of(request.model, job), request.texts
    pieces = [
        Piece(
            text,
            request.source,
            key in request.ignore_spelling,
            request.credited.get(key, frozenset()),
        )
        for key, text in texts.items()
    ]
    topic = ClassTopic([*request.classmates, *texts.values()])
    annotations = Annotations(request.model, scorer, request.prompt, request.source, job)
    depths = annotations.depths(texts.values()) if request.annotate else ()
    scored = scorer.score(
        pieces, job, depths=depths, topic=topic.topic if request.classmates else None
    )
    for (key, text), result in zip(texts.items(), scored, strict=True):
        flags = check_alone(text, request.prompt, request.source)
        flags += topic.flags(text, result.findings)
        flags = flags or check_familiar(result.unusual)
        found = flags + annotations.of(text, result.reading) if request.annotate else flags
        read = ScoredText(key, result.scores, result.attention, result.doubt, found)
        send(read_for_meaning(read, request, scorer.manifest, job))
    return scorer.reader.device
