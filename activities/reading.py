"""Read the opportunity's files, and shred them into requirements."""

import asyncio
from typing import Any

from activities.step import step
from activities.work import Work
from bidloom.compute import compute
from bidloom.documents.model import Document
from bidloom.errors import BadInput
from bidloom.record import Record
from bidloom.runs.model import InputFile
from bidloom.shredding.model import Shred


class Pack(Record):
    documents: list[Document]
    addenda: list[list[Document]]


@step("read")
async def read_opportunity(work: Work) -> dict[str, Any]:
    from bidloom.documents.read import read_pack

    def read(files: list[InputFile]) -> list[Document]:
        return read_pack([work.store.load_upload(file) for file in files])

    def read_all() -> Pack:
        return Pack(documents=read(inputs.pack), addenda=[read(files) for files in inputs.addenda])

    inputs = await work.inputs()
    try:
        pack = await work.once(
            [inputs.model_dump_json(include={"pack", "addenda"})], lambda: compute(read_all)
        )
    except BadInput:
        await asyncio.to_thread(
            work.store.update,
            work.run.id,
            lambda run: run.with_head(unreadable=True) if run.job == work.job else run,
        )
        raise
    return {"pack": pack, "mode": work.run.order.mode}


@step("shred")
async def shred_requirements(work: Work, pack: str) -> str:
    ref = await work.once([pack], lambda: _shred(work, pack))
    facts = (await work.load(ref, Shred)).facts
    plain = f"Proposal for {facts.issuer}" if facts.issuer else "Proposal"
    title = work.run.order.title or facts.title or plain
    await work.note(title=title, customer=facts.issuer, due_date=facts.due_date)
    return ref


async def _shred(work: Work, ref: str) -> Shred:
    from bidloom.shredding.shred import doubtful, shred

    pack = await work.load(ref, Pack)
    verdicts = None
    if classifier := await asyncio.to_thread(lambda: work.services.classifier):
        verdicts = await classifier.classify(await compute(doubtful, pack.documents), work.meter)
    result = await compute(shred, pack.documents, verdicts)
    for addendum in pack.addenda:
        from bidloom.shredding.amendments import apply_addendum

        result = await compute(apply_addendum, result, addendum)
    # The submitter knows the customer better than the documents show it.
    issuer = work.run.order.customer or result.facts.issuer
    return result.but(facts=result.facts.but(issuer=issuer))
