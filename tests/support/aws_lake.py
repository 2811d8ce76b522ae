"""Stands in for Athena, CloudFormation and the reference's two Lambda functions, on DuckDB."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import duckdb
import sqlglot
from sqlglot import exp
from sqlglot.optimizer.annotate_types import annotate_types

PAGE_ROWS = 3
ATHENA_TYPES = {"VARCHAR": "varchar", "TIMESTAMP WITH TIME ZONE": "timestamp"}
COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.In, exp.Between, exp.Like)
FAMILIES = (
    exp.DataType.TEXT_TYPES,
    exp.DataType.NUMERIC_TYPES,
    exp.DataType.TEMPORAL_TYPES,
    ["boolean"],
)
STACK = """<DescribeStacksResponse><DescribeStacksResult><Stacks><member><Outputs>
<member><OutputKey>TableStatsFunctionName</OutputKey><OutputValue>stats</OutputValue></member>
<member><OutputKey>QueryFunctionName</OutputKey><OutputValue>query</OutputValue></member>
</Outputs></member></Stacks></DescribeStacksResult></DescribeStacksResponse>"""


class AwsLake:
    def __init__(self, tables):
        self.database = duckdb.connect()
        self.database.execute("SET TimeZone = 'UTC'")
        self.tables, self.denies_metadata = list(tables), False
        for name, rows in tables.items():
            self.database.execute(f"""
                CREATE TABLE {name} AS {rows};
                CREATE TABLE "{name}$files" AS SELECT count(*) AS record_count FROM {name};
                CREATE TABLE "{name}$snapshots" AS SELECT now() AS committed_at;
            """)
        self.events, self.queries, self.stopped = [], [], []
        self.polls_before_the_end, self.bytes_scanned = 1, 0
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.lake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def run(self, athena_sql, *, is_strict=True):
        """The columns, and every value as text."""
        if is_strict:
            self._refuse_as_athena_would(athena_sql)
        result = self.database.sql(sqlglot.transpile(athena_sql, "athena", "duckdb")[0])
        types = [ATHENA_TYPES.get(str(kind), str(kind).lower()) for kind in result.types]
        columns = [
            {"Name": name, "Type": kind} for name, kind in zip(result.columns, types, strict=True)
        ]
        return columns, [[_as_text(value) for value in row] for row in result.fetchall()]

    def _refuse_as_athena_would(self, sql):
        if self.denies_metadata and "$files" in sql:
            raise duckdb.Error("Insufficient Lake Formation permission(s)")
        columns = "SELECT column_name, column_type FROM (DESCRIBE {})"
        schema = {
            name: dict(self.database.sql(columns.format(name)).fetchall()) for name in self.tables
        }
        query = sqlglot.parse_one(sql, "athena")
        for where in query.find_all(exp.Where):
            for column in where.find_all(exp.Column):
                known = (types[column.name] for types in schema.values() if column.name in types)
                column.type = exp.DataType.build(next(known, "unknown"), dialect="duckdb")
            for compared in annotate_types(where, overwrite_types=False).find_all(*COMPARISONS):
                sides = list(compared.iter_expressions())
                if sum(any(side.is_type(*types) for side in sides) for types in FAMILIES) > 1:
                    raise duckdb.Error(f"TYPE_MISMATCH: {compared.sql()}")

    def botocore_handlers(self):
        """Athena is answered inside botocore, after its checks, so its wire format may change."""

        def keep(params, context, **_):
            context["request"] = params

        def answer(model, context, **_):
            return SimpleNamespace(status_code=200), getattr(self, model.name)(context["request"])

        return [("before-parameter-build.athena", keep), ("before-call.athena", answer)]

    def stats(self, _):
        counts = {name: self.run(f"SELECT count(*) FROM {name}")[1][0][0] for name in self.tables}
        return {
            "tables": [
                {"table_name": name, "row_count": n, "last_ingestion": "2026-01-05"}
                for name, n in counts.items()
            ]
        }

    def query(self, event):
        where = event["where"] or "true"
        columns, rows = self.run(
            f"SELECT * FROM {event['table']} WHERE {where} LIMIT {event['limit']}", is_strict=False
        )
        return {
            "data": [
                dict(zip((each["Name"] for each in columns), row, strict=True)) for row in rows
            ]
        }

    def ListTableMetadata(self, request):
        page = int(request.get("NextToken", 0))
        columns = self.run(f"SELECT * FROM {self.tables[page]} LIMIT 0")[0]
        columns = [each | {"Type": each["Type"].replace("varchar", "string")} for each in columns]
        more = {"NextToken": str(page + 1)} if page + 1 < len(self.tables) else {}
        return {"TableMetadataList": [{"Name": self.tables[page], "Columns": columns}], **more}

    def StartQueryExecution(self, request):
        self.queries.append({"sql": request["QueryString"], "polls": 0})
        return {"QueryExecutionId": str(len(self.queries) - 1)}

    def GetQueryExecution(self, request):
        query = self.queries[int(request["QueryExecutionId"])]
        query["polls"] += 1
        status = {
            "State": "RUNNING" if query["polls"] <= self.polls_before_the_end else "SUCCEEDED"
        }
        try:
            query["result"] = self.run(query["sql"])
        except duckdb.Error as error:
            status = {"State": "FAILED", "StateChangeReason": str(error)}
        return {
            "QueryExecution": {
                "Status": status,
                "Statistics": {"DataScannedInBytes": self.bytes_scanned},
            }
        }

    def GetQueryResults(self, request):
        columns, rows = self.queries[int(request["QueryExecutionId"])]["result"]
        rows = [[each["Name"] for each in columns], *rows]
        start = int(request.get("NextToken", 0))
        page = [
            {"Data": [{} if value is None else {"VarCharValue": value} for value in row]}
            for row in rows[start : start + PAGE_ROWS]
        ]
        more = {"NextToken": str(start + PAGE_ROWS)} if start + PAGE_ROWS < len(rows) else {}
        return {"ResultSet": {"Rows": page, "ResultSetMetadata": {"ColumnInfo": columns}}, **more}

    def StopQueryExecution(self, request):
        self.stopped.append(request["QueryExecutionId"])
        return {}


def _as_text(value):
    if hasattr(value, "hour"):
        return f"{value:%Y-%m-%d %H:%M:%S.%f}"
    return None if value is None else json.dumps(value) if isinstance(value, bool) else str(value)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        lake, body = self.server.lake, self.rfile.read(int(self.headers["Content-Length"]))
        if self.path.endswith("/invocations"):
            lake.events.append(json.loads(body))
            result = getattr(lake, self.path.split("/")[-2])(lake.events[-1])
            answer = json.dumps({"statusCode": 200, "body": json.dumps(result)})
        else:
            answer = STACK
        self.send_response(200)
        self.end_headers()
        self.wfile.write(answer.encode())
