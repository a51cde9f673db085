from aesdesk.worker.requests.pooling import EvenOut
from aesdesk.worker.tasks import answers
from aesdesk.worker.tasks.models import scorer_of
from trainer.job import Job
from trainer.marks.markers import Harshness
from trainer.teaching import harshness
from trainer.teaching.training_set import TrainingSet


@answers(EvenOut)
def even_out(request: EvenOut, job: Job, _: object) -> tuple[TrainingSet, list[Harshness]]:
    starter = scorer_of(request.starter, job)
    return harshness.even_out(request.training_set, request.markers, request.standard, starter, job)
