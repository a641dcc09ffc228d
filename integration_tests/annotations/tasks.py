import asyncio

import thapi


async def sleep(name, seconds):
    with thapi.range(name):
        await asyncio.sleep(seconds)


@thapi.range("whole")
async def main():
    await asyncio.gather(sleep("brief", 0.02), sleep("lengthy", 0.3))


asyncio.run(main())
