openapi: 3.0.3
info: {title: Paved Road API, version: '1.0', description: Self-service backend for the engineering portal.}
paths:
  /dns/{zone}/entries:
    post:
      operationId: addDnsEntry
      summary: Add a DNS record
      parameters:
      - name: zone
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string}
                type: {type: string}
                value: {type: string}
                ttl: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  id: {type: string}
  /jobs/{job_id}/output:
    get:
      operationId: jobOutput
      summary: Fetch the log of a build job
      parameters:
      - name: job_id
        in: path
        required: true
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
  /monolith/modules/{module}/extraction:
    get:
      operationId: extractionBlockers
      summary: Shared tables that still tie a module to the monolith
      parameters:
      - name: module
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
                  tables:
                    type: array
                    items: {}
                  owners:
                    type: array
                    items: {}
  /oncall/{team}:
    get:
      operationId: currentOncall
      summary: Who is on call right now
      parameters:
      - name: team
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
                  user: {type: string}
                  until: {type: string}
  /pipelines/{run_id}/retry:
    post:
      operationId: retryRun
      summary: Run a failed pipeline again
      parameters:
      - name: run_id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                failed_only: {type: boolean}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  run_id: {type: string}
                  status: {type: string}
  /reorgs/{id}/orphans/assign:
    post:
      operationId: assignOrphans
      summary: Hand services left ownerless by a reorg to successor teams
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                dry_run: {type: boolean}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  assignments:
                    type: array
                    items: {}
  /repos:
    post:
      operationId: createRepo
      summary: Create a repository
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string}
                team: {type: string}
                visibility: {type: string}
                default_branch: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  id: {type: string}
                  clone_url: {type: string}
  /repos/{repo}/changes:
    get:
      operationId: listChanges
      summary: List open merge requests
      parameters:
      - name: repo
        in: path
        required: true
        schema: {type: string}
      - name: author
        in: query
        schema: {type: string}
      - name: state
        in: query
        schema: {type: string}
      - name: page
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
                  number: {type: integer}
                  title: {type: string}
                  source_branch: {type: string}
  /services/{service}/replicas:
    patch:
      operationId: scaleService
      summary: Change the number of running replicas
      parameters:
      - name: service
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                replicas: {type: integer}
      responses:
        '200': {description: OK}
  /services/{service}/road-exemptions:
    post:
      operationId: requestExemption
      summary: Ask to stay off the standard runtime for a quarter
      parameters:
      - name: service
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                reason: {type: string}
                sponsor: {type: string}
                quarter: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  decision: {type: string}
  /services/{service}/secrets/{key}:
    put:
      operationId: putSecret
      summary: Store a secret value
      parameters:
      - name: service
        in: path
        required: true
        schema: {type: string}
      - name: key
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                value: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  version: {type: integer}
  /staging-slots/swap:
    post:
      operationId: swapSlots
      summary: Trade shared staging time with another squad
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                our_slot: {type: string}
                their_slot: {type: string}
      responses:
        '200': {description: OK}
  /teams/{team}/toil-credits/spend:
    post:
      operationId: spendCredits
      summary: Spend toil credits on platform engineer days
      parameters:
      - name: team
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                credits: {type: integer}
                sprint: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  remaining: {type: integer}
