openapi: 3.0.3
info: {title: Talent Desk API, version: '1.0', description: Permanent and temporary placements for our agency branches.}
paths:
  /applications/{id}/stage:
    patch:
      operationId: move_application
      summary: Move an application to another stage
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
                stage: {type: string}
      responses:
        '200': {description: OK}
  /candidates:
    get:
      operationId: search_candidates
      summary: Search candidates
      description: Filter by skill and location.
      parameters:
      - name: skills
        in: query
        schema: {type: string}
      - name: location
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
                  id: {type: string}
                  name: {type: string}
  /candidates/{id}:
    delete:
      operationId: erase_candidate
      summary: Erase a candidate's personal data
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
  /candidates/{id}/notes:
    post:
      operationId: add_note
      summary: Add a note to a candidate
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
                text: {type: string}
      responses:
        '200': {description: OK}
  /candidates/{id}/vetting:
    post:
      operationId: order_vetting
      summary: Order a background check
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
                package: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  check_id: {type: string}
  /clients/{id}/off-limits/waive:
    post:
      operationId: waive_off_limits
      summary: Waive our no-poaching promise for one executive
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
                person: {type: string}
                approved_by: {type: string}
      responses:
        '200': {description: OK}
  /consultants/{id}/free-time:
    get:
      operationId: free_time
      summary: Free and busy times
      description: Reads the calendar to find gaps for interviews.
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      - name: from
        in: query
        schema: {type: string}
      - name: to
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
                  busy:
                    type: array
                    items: {}
  /cv/parse:
    post:
      operationId: parse_cv
      summary: Parse a CV
      description: Extracts work history, education and skills.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                file: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  skills:
                    type: array
                    items: {}
                  jobs:
                    type: array
                    items: {}
  /introductions/backdoor-sweep:
    post:
      operationId: backdoor_sweep
      summary: Spot clients who hired our candidate behind our back
      description: Looks within the twelve-month introduction period.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                client_id: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  suspects:
                    type: array
                    items: {}
  /placements/{id}/fall-off:
    post:
      operationId: fall_off
      summary: Settle an early leaver
      description: Offers a free replacement or sliding rebate and reverses the consultant's share.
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
                left_on: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  rebate: {type: number}
  /shifts/{id}/overbook:
    post:
      operationId: overbook_shift
      summary: Work out how many standby temps to send
      description: Based on the site's no-show record.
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
                headcount: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  standby: {type: integer}
  /temps/parity-due:
    get:
      operationId: parity_due
      summary: Temps nearing twelve weeks with one hirer
      description: They become entitled to the same pay as permanent staff.
      parameters:
      - name: branch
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
                  temps:
                    type: array
                    items: {}
  /vacancies:
    post:
      operationId: publish_vacancy
      summary: Publish a job advert
      description: Makes the opening visible on the careers site.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                title: {type: string}
                location: {type: string}
                salary_min: {type: number}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  vacancy_id: {type: string}
