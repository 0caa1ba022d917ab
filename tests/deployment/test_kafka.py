import json
import random
import subprocess
import uuid

import pytest
from confluent_kafka import Consumer, KafkaException, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic
from harness import BUILD, ROOT, Server, free_port, run, wait_until

PARTITIONS = 4
JARS = BUILD / "tests/kafka"


class Broker:
    def __init__(self, folder, pem):
        self.address, self.guarded, controller = (f"127.0.0.1:{free_port()}" for _ in range(3))
        identity = folder / "identity.pem"
        identity.write_text((pem / "server.key").read_text() + (pem / "server.crt").read_text())
        login = "org.apache.kafka.common.security.plain.PlainLoginModule"
        protocols = "PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT"
        self.properties = folder / "server.properties"
        self.properties.write_text(f"""
            process.roles=broker,controller
            node.id=1
            listeners=PLAINTEXT://{self.address},SASL_SSL://{self.guarded},CONTROLLER://{controller}
            ssl.keystore.type=PEM
            ssl.keystore.location={identity}
            sasl.enabled.mechanisms=PLAIN
            listener.name.sasl_ssl.plain.sasl.jaas.config={login} required user_worker="s3cret=";
            controller.listener.names=CONTROLLER
            listener.security.protocol.map={protocols}
            controller.quorum.voters=1@{controller}
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            group.initial.rebalance.delay.ms=0
            auto.create.topics.enable=false
            log.dirs={folder}/data
        """)
        self.java = ["java", "-Xmx512m", "-XX:TieredStopAtLevel=1", "-cp", f"{JARS}/*"]
        storage = ["format", "-t", "zouave-tests-00000000A", "-c", self.properties]
        run(*self.java, "kafka.tools.StorageTool", *storage)
        self.settings = {"bootstrap.servers": self.address, "log_level": 0}
        self.start()

    def start(self):
        self.process = subprocess.Popen([*self.java, "kafka.Kafka", self.properties])

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture(scope="module")
def broker(tmp_path_factory, pem):
    pom = ROOT / "tests/deployment/pom.xml"
    if not JARS.exists() or JARS.stat().st_mtime < pom.stat().st_mtime:
        copy = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies"
        run("rm", "-rf", JARS)
        run("mvn", "--batch-mode", "--quiet", "-f", pom, copy, f"-DoutputDirectory={JARS}")
    started = Broker(tmp_path_factory.mktemp("broker"), pem)
    yield started
    started.kill()


class Topics:
    """One test's topics and consumer group."""

    def __init__(self, broker, results_config=None):
        self.broker, self.group = broker, uuid.uuid4().hex
        self.names = {role: f"{self.group}.{role}" for role in ["posts", "results", "dead-letters"]}
        configs = {"results": results_config or {}}
        new = [NewTopic(n, PARTITIONS, config=configs.get(r, {})) for r, n in self.names.items()]
        admin = AdminClient(broker.settings)
        for created in admin.create_topics(new, request_timeout=120).values():
            created.result()
        self.reader = Consumer(broker.settings | {"group.id": self.group})

    def worker(self, *flags, address=None):
        names = [f"--kafka-{role}={name}" for role, name in self.names.items()]
        names += ["--kafka-brokers", address or self.broker.address, "--kafka-group", self.group]
        return Server(*names, "--threads", "1", *flags)

    def send(self, values, **options):
        producer = Producer(self.broker.settings | {"sticky.partitioning.linger.ms": 0})
        for value in values:
            encoded = json.dumps(value) if isinstance(value, dict) else value
            producer.produce(self.names["posts"], encoded, **options)
        assert producer.flush(120) == 0

    def partitions(self, role):
        return [TopicPartition(self.names[role], number, 0) for number in range(PARTITIONS)]

    def count(self, role):
        def ends():
            try:
                return [self.reader.get_watermark_offsets(p, 60)[1] for p in self.partitions(role)]
            except KafkaException:  # A new topic, or a restarted broker, has no leaders at first.
                return None

        return sum(wait_until(ends))

    def committed(self):
        try:
            offsets = self.reader.committed(self.partitions("posts"), 5)
        except KafkaException:
            return 0
        return sum(max(partition.offset, 0) for partition in offsets)

    def read(self, role):
        reader = Consumer(self.broker.settings | {"group.id": "reader"})
        reader.assign(self.partitions(role))
        records = [reader.poll(60) for _ in range(self.count(role))]
        reader.close()
        return records


def test_results_and_dead_letters(broker):
    topics = Topics(broker, {"max.message.bytes": 20_000})
    bad = {
        b"{": "not JSON",
        None: "not JSON",
        b'{"id": "a"}': 'no "text"',
        b'{"text": " "}': "the text is empty",
        b'{"text": "a", "min_confidence": 2}': "min_confidence",
        b'{"text": "a", "feed": "f", "created_at": "hier"}': "not a date",
        json.dumps({"text": "Orage à Lyon. " * 500}).encode(): "larger than Kafka takes",
    }
    good = [{"id": "1", "text": "Séisme à Lyon", "feed": "f"}, {"text": "Orage à Brest"}]
    topics.send([*bad, *good, {"did": "a", "kind": "identity"}], partition=0, key="key")
    with topics.worker() as worker:
        wait_until(lambda: topics.committed() == len(bad) + 3)
        assert json.loads(worker.http("/v1/situation?feed=f")[1])["posts"] == 1
        assert worker.metric("kafka_dead_letters_total") == len(bad)
    assert "hier" not in worker.log()

    results = {record.key().decode(): record for record in topics.read("results")}
    source = f"{topics.names['posts']}:0:{len(bad) + 1}"
    assert results.keys() == {"1", source}
    assert json.loads(results["1"].value())["mentions"][1]["place"]["id"] == "Q456"
    assert dict(results["1"].headers())["feed"] == b"f"
    letters = {record.value() or None: record for record in topics.read("dead-letters")}
    assert letters.keys() == bad.keys()
    for value, reason in bad.items():
        assert reason in dict(letters[value].headers())["error"].decode()
        assert letters[value].key() == b"key"


def test_a_batch_that_is_too_large_condemns_only_the_result_that_is(broker, tmp_path):
    topics = Topics(broker, {"max.message.bytes": 5000})
    texts = ["Orage à Lyon. " * 50, *(f"Orage à Lyon, message {n}" for n in range(100))]
    topics.send({"id": str(n), "text": text} for n, text in enumerate(texts))
    (tmp_path / "properties").write_text("linger.ms=2000")
    with topics.worker("--kafka-config", tmp_path / "properties"):
        wait_until(lambda: topics.committed() == len(texts))
    assert [json.loads(letter.value())["id"] for letter in topics.read("dead-letters")] == ["0"]
    assert sorted(int(result.key()) for result in topics.read("results")) == list(range(1, 101))


def test_a_worker_signs_in_over_tls(broker, pem, tmp_path):
    topics = Topics(broker)
    topics.send([{"text": "Orage à Lyon"}])

    def worker_with(password):
        (tmp_path / "properties").write_text(f"""
            security.protocol=SASL_SSL
            ssl.ca.location={pem}/ca.crt
            sasl.mechanism=PLAIN
            sasl.username=worker
            sasl.password={password}
        """)
        return topics.worker("--kafka-config", tmp_path / "properties", address=broker.guarded)

    with worker_with("not-s3cret") as worker:
        worker.wait_for("Invalid username or password")
    assert "s3cret" not in worker.log()
    with worker_with("s3cret="):
        wait_until(lambda: topics.committed() == 1)
    assert topics.count("results") == 1


def test_nothing_is_committed_that_could_not_be_written(broker, tmp_path):
    topics = Topics(broker)
    topics.send({"text": f"Orage à Lyon, message {number}"} for number in range(50))
    (tmp_path / "properties").write_text("# Give up soon\ntopic.metadata.propagation.max.ms = 8000")
    topics.names["results"], results = "missing", topics.names["results"]
    with topics.worker("--kafka-config", tmp_path / "properties") as worker:
        wait_until(lambda: worker.metric("kafka_lag") == 50)
        assert worker.process.wait() == 1
    assert "cannot write to missing" in worker.log()
    assert topics.committed() == 0

    topics.names["results"] = results
    with topics.worker():
        wait_until(lambda: topics.count("results") > 0)
    assert topics.committed() == topics.count("results")


@pytest.mark.parametrize(
    "count, kills", [(6000, 2), pytest.param(50_000, 8, marks=pytest.mark.slow)]
)
def test_kills_and_a_broker_restart_lose_no_post(broker, count, kills):
    topics, chance = Topics(broker), random.Random(1)
    topics.send({"id": str(n), "text": f"Orage à Lyon, message {n}"} for n in range(count))
    workers = [topics.worker(), topics.worker()]
    try:
        for kill, mark in enumerate(sorted(chance.sample(range(count * 3 // 4), kills))):
            wait_until(lambda mark=mark: topics.count("results") > mark)
            victim = chance.randrange(2)
            workers[victim].process.kill()
            workers[victim].process.wait()
            if kill == 0:
                broker.kill()
                broker.start()
            workers[victim] = topics.worker()

        wait_until(lambda: topics.committed() == count, seconds=600)
        wait_until(lambda: sum(worker.metric("kafka_lag") for worker in workers) == 0)
    finally:
        for worker in workers:
            worker.process.kill()
    records = topics.read("results")
    by_id = {}
    for record in records:
        assert by_id.setdefault(record.key().decode(), record.value()) == record.value()
    assert by_id.keys() == {str(number) for number in range(count)}
    assert topics.count("dead-letters") == 0
    print(f"{len(records) - count} duplicates")
