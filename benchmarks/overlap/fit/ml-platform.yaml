openapi: 3.0.3
info: {title: Kiln Data and ML Platform, version: '1.0', description: 'Datasets, training and serving for our product teams.'}
paths:
  /holdouts/{holdoutId}/peeks:
    post:
      operationId: spendHoldoutPeek
      summary: Spend one of the team's looks at the sealed holdout
      parameters:
      - name: holdoutId
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                team: {type: string}
                justification: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  peeksLeft: {type: integer}
  /datasets/{datasetId}:
    delete:
      operationId: dropDataset
      summary: Remove a dataset and its files
      parameters:
      - name: datasetId
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
  /gpu-loans:
    post:
      operationId: lendIdleGpus
      summary: Lend idle GPU allowance to another team
      description: The borrower repays the hours out of next quarter's allowance.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                lenderTeam: {type: string}
                borrowerTeam: {type: string}
                gpuHours: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  loanId: {type: string}
                  repayBy: {type: string}
  /training-runs/{runId}/abort:
    post:
      operationId: abortTrainingRun
      summary: Abort a run
      description: Stops a queued or running training job.
      parameters:
      - name: runId
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  state: {type: string}
  /warehouse/statements:
    post:
      operationId: submitStatement
      summary: Run SQL on the warehouse
      description: Returns a handle to poll for rows.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                sql: {type: string}
                database: {type: string}
                timeoutSeconds: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  statementId: {type: string}
                  state: {type: string}
  /metrics/{metricName}/arbitration:
    post:
      operationId: ruleOnMetricDefinition
      summary: Settle whether Finance's or Growth's definition stands
      parameters:
      - name: metricName
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                winningDefinition: {type: string}
                rationale: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  effectiveFrom: {type: string}
  /vectors:
    post:
      operationId: vectorizeText
      summary: Turn text into embedding vectors
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                texts:
                  type: array
                  items: {}
                model: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  vectors:
                    type: array
                    items: {}
  /catalog/tables/{tableName}:
    get:
      operationId: describeTable
      summary: Columns and partitions of a table
      parameters:
      - name: tableName
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  columns:
                    type: array
                    items: {}
                  partitions:
                    type: array
                    items: {}
                  owner: {type: string}
  /features/{featureName}/staleness-cost:
    get:
      operationId: priceStaleness
      summary: Revenue lost per hour this feature is out of date
      parameters:
      - name: featureName
        in: path
        required: true
        schema: {type: string}
      - name: hoursLate
        in: query
        schema: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  lostRevenue: {type: number}
  /training-runs:
    post:
      operationId: launchTrainingRun
      summary: Launch a training run
      description: Queues a container on the GPU pool and trains against the given dataset.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                image: {type: string}
                datasetId: {type: string}
                gpuCount: {type: integer}
                hyperparameters: {type: object}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  runId: {type: string}
                  state: {type: string}
  /erasures/{erasureId}/tainted-models:
    get:
      operationId: findTaintedModels
      summary: Models that learned from an erased customer
      description: Gives the date by which each must be retrained under our privacy commitment.
      parameters:
      - name: erasureId
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  models:
                    type: array
                    items: {}
                  retrainBy: {type: string}
  /training-runs/{runId}/output:
    get:
      operationId: readRunOutput
      summary: Read the log lines of a run
      parameters:
      - name: runId
        in: path
        required: true
        schema: {type: string}
      - name: since
        in: query
        schema: {type: string}
      - name: tail
        in: query
        schema: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  lines:
                    type: array
                    items: {}
  /models:
    get:
      operationId: listModels
      summary: Browse registered models
      parameters:
      - name: owner
        in: query
        schema: {type: string}
      - name: pageToken
        in: query
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  models:
                    type: array
                    items: {}
                  nextPageToken: {type: string}
