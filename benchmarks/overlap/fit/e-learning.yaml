openapi: 3.0.3
info: {title: Learner Hub API, version: '1.0', description: 'Courses, assessment and apprenticeship delivery.'}
paths:
  /apprentices/{id}/funding-clawback:
    post:
      operationId: EstimateClawback
      summary: Estimate funding to repay
      description: Works out what goes back to the agency when an apprentice leaves early.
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
                leftOn: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  amount: {type: number}
  /classes/video:
    post:
      operationId: ScheduleClass
      summary: Schedule a video class
      description: Creates an online meeting and returns its join link.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                topic: {type: string}
                startsAt: {type: string}
                minutes: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  joinUrl: {type: string}
  /content/narrate:
    post:
      operationId: NarrateText
      summary: Read text aloud
      description: Produces spoken audio from text.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                text: {type: string}
                voice: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  audioUrl: {type: string}
  /content/translate:
    post:
      operationId: TranslateText
      summary: Translate lesson text
      description: Machine translation into the requested language.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                text: {type: string}
                targetLanguage: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  text: {type: string}
  /courses:
    post:
      operationId: CreateCourse
      summary: Create a course
      description: Creates an unpublished course owned by the calling tutor.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                title: {type: string}
                description: {type: string}
                startDate: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  courseId: {type: string}
  /courses/{courseId}/homework:
    get:
      operationId: ListHomework
      summary: List assignments
      description: Returns assignments with their due dates.
      parameters:
      - name: courseId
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
                  title: {type: string}
                  dueAt: {type: string}
  /courses/{courseId}/learners:
    post:
      operationId: EnrolLearner
      summary: Enrol a learner
      description: Adds a student to the course roster.
      parameters:
      - name: courseId
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                learnerId: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  enrolmentId: {type: string}
  /discounts:
    post:
      operationId: CreateDiscount
      summary: Create a discount code
      description: Percentage off at checkout.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                code: {type: string}
                percentOff: {type: number}
                expiresAt: {type: string}
      responses:
        '200': {description: OK}
  /exams/{id}/outage-allowance:
    post:
      operationId: GrantOutageAllowance
      summary: Compensate a sitting for a power cut
      description: Uplifts marks according to the minutes lost at a test centre.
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
                centreId: {type: string}
                minutesLost: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  affected: {type: integer}
  /markers/{id}/drift-check:
    post:
      operationId: CheckMarkerDrift
      summary: Check a marker against seeded scripts
      description: Stops a marker who has drifted from the chief examiner.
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
                paper: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  drift: {type: number}
                  stopped: {type: boolean}
  /prison-packs:
    post:
      operationId: BuildPrisonPack
      summary: Prepare a course for a prison wing
      description: Removes material the governor has barred and substitutes paper tasks.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                courseId: {type: string}
                establishment: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  packId: {type: string}
  /submissions/{id}/mark:
    put:
      operationId: MarkSubmission
      summary: Grade a submission
      description: Saves the score and tutor feedback.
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
                score: {type: number}
                feedback: {type: string}
      responses:
        '200': {description: OK}
  /syllabus/{id}/teach-out:
    get:
      operationId: GetTeachOut
      summary: Last chances on a withdrawn syllabus
      description: Shows which remaining sittings each stranded learner must take.
      parameters:
      - name: id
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
                  learners:
                    type: array
                    items: {}
