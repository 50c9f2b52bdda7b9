# The starter's questions, by type. All are model-written. `(a|b)` is a choice, and `<name>` one of the parts.
# `held_out` is never trained on. Nor are the reworded questions of the `real_colon` types, which are read
# from that data set and join them.
parts:
  scope: scope|camera|endoscope
  clip: clip|video|sequence
  view: view|image|picture
  seen: visible|in view|present|on screen|showing
  polyp: polyp|lesion
  tool: instrument|tool
  screen: screen|image|frame|view
  other: >-
    bleeding|blood|smoke|stool|fluid|pus|bile|inflammation|ulceration|scarring|fat|adhesions|diverticulosis|a perforation|
    an ulcer|a hernia|a stone|a stricture|a tumour|a suture|a stent|a leak|a tattoo|a diverticulum|a haemorrhoid|a dog|a person
  organ: >-
    liver|appendix|caecum|ileum|rectum|stomach|kidney|spleen|ureter|cystic duct|cystic artery|omentum|valve|mucosa|lumen

types:
  procedure:
    trained:
      - (Which|What) (procedure|operation|examination|exam) is (this|shown|being done|under way|taking place)?
      - What (kind|type|sort) of (procedure|examination|surgery|video|scope test) is (this|shown)?
      - (Name|Identify|State|Give me) the (procedure|type of procedure|operation|kind of examination).
      - (What|Which) (procedure|examination|intervention) does (this|the) <clip> (show|come from)?
      - (What am I looking at|What is this|What are we watching|What does this clip show|What is being performed)?
      - Is this a (colonoscopy or a laparoscopy|laparoscopy or a colonoscopy|gastroscopy or a colonoscopy)?
      - (I wonder|I need to know|Say) (which|what) (procedure|type of endoscopy|operation) this is.
    held_out:
      - Tell me which intervention was recorded.
      - What kind of endoscopy do these frames belong to?
    real_colon: [procedure_type]
  scope_moving:
    trained:
      - Is the <scope> (moving|in motion|being moved|drifting|changing position|travelling)?
      - Does the <scope> (move|change position|wander|drift)(| in this clip| at any point)?
      - Is there (any|some) (camera|scope|endoscope) (motion|movement)?
      - (Can|Do) you (see|notice|detect) the <scope> (move|moving|shifting)?
      - (Is there|Do you see) (movement|motion) of the <scope>?
      - (Check|Tell me|I wonder) (if|whether) the <scope> (moves|is moving).
      - (Are we moving|Is the operator moving the scope|Has the camera moved)?
    held_out:
      - Does the scope shift at all during these frames?
      - Would you say that the camera is on the move?
    real_colon: [scope_motion]
  scope_direction:
    trained:
      - Is the <scope> (advancing|going in|moving forward|being inserted) or (withdrawing|coming out|moving backward|retracting)?
      - Is the <scope> (withdrawing|backing away|being withdrawn) or (advancing|going deeper)?
      - Is this (insertion or withdrawal|withdrawal or insertion|an advance or a retreat)?
      - Does the <scope> (advance or retract|move closer or further away|go forward or backward|push in or pull out)?
      - Is the <scope> being (pushed in or pulled back|pulled back or pushed in|advanced or withdrawn)?
      - (Advancing or withdrawing|In or out|Are we going in or out|Forward or back|Approaching or retreating)?
      - (Tell me|Say) (if|whether) the <scope> (advances or withdraws|goes in or comes out).
    held_out:
      - Is the operator inserting the scope or drawing it back?
      - Forward or backward, which way does the camera travel?
    real_colon: [scope_motion_type]
  scope_advancing:
    trained:
      - Is the <scope> (advancing|moving forward|going in|being inserted|being pushed forward|going deeper|being advanced|approaching)?
      - Does the <scope> (advance|move forward|push in|go further in|move closer to the tissue|progress inward)?
      - (Is this|Is there|Do you see) (insertion|forward motion|an advance|forward movement)?
      - (Check|Tell me|I wonder) (if|whether) the <scope> (is advancing|advances|moves forward).
      - (Are we|Is the operator) (advancing|going in|pushing on|moving ahead)?
    held_out:
      - Is the scope heading deeper in?
      - Would you say that the camera advances here?
    real_colon: [scope_forward_motion]
  scope_withdrawing:
    trained:
      - Is the <scope> (withdrawing|moving backward|coming out|being withdrawn|being pulled back|retracting|retreating|backing away)?
      - Does the <scope> (withdraw|retract|move backward|come out|move away from the tissue|draw back)?
      - (Is this|Is there|Do you see) (withdrawal|backward motion|a pullback|backward movement)?
      - (Check|Tell me|I wonder) (if|whether) the <scope> (is withdrawing|withdraws|moves backward).
      - (Are we|Is the operator) (withdrawing|coming out|pulling out|going back)?
    held_out:
      - Is the scope backing out?
      - Would you say that the camera withdraws here?
    real_colon: [scope_backward_motion]
  pan_direction:
    trained:
      - Which way does the <scope> (pan|turn|swing|sweep|tilt)?
      - In (which|what) direction (does the scope pan|does the camera turn|is the camera panning|is the endoscope swinging)?
      - Does the <scope> (pan|turn) (left, right, up or down|left or right|up or down)?
      - Which way is the <scope> (panning|turning|being steered|sliding sideways)?
      - (What is|Give|Name) the direction of the (pan|camera's pan|sideways motion|turn)
      - (Towards which side|Where to|To what side) does the <scope> (pan|swing|turn)?
    held_out:
      - Tell me the camera's panning direction.
      - To which side is the endoscope being turned?
  view_blocked:
    trained:
      - Is the (view|lens|camera|image|field) (blocked|obstructed|occluded|obscured|covered)(| at any point)?
      - Does (anything|something|tissue) (cover|block|obscure|occlude) the (lens|view|camera)?
      - Is there (an|any) (occlusion|obstruction|red-out|blockage of the view)(| in this clip)?
      - Is (something|anything) (blocking|covering|in the way of|hiding) the (camera|view)?
      - Does the <view> get (obscured|blocked|hidden)?
      - (Check|Tell me|I wonder) (if|whether) the view is (blocked|obstructed).
    held_out:
      - Does something obstruct the picture, even briefly?
      - Is the field of view ever covered up?
    real_colon: [occlusion_check]
  blocked_when:
    trained:
      - When is the (view|lens|camera|picture) (blocked|obstructed|occluded|obscured|covered)?
      - Is the (view|lens) (blocked|obstructed|covered) (early or late|late or early|at the start or at the end)(| in the clip)?
      - (When|At what point|At what time|How early) does the (occlusion|obstruction|blockage) (happen|occur|come)?
      - Does the (obstruction|occlusion) come (at the start or at the end|in the earlier or the later half)?
      - (In which part of the clip|At what point|In which half|In which frames) is the (view|lens) (obscured|blocked)?
      - (Tell me|Say) when (the view is blocked|something covers the lens|anything obstructs the view).
    held_out:
      - Is it the first or the second half in which the view is blocked?
      - At which moment does something obstruct the camera?
  view_blurred:
    trained:
      - Is the (view|image|picture|video) (blurred|blurry|out of focus|fuzzy|unsharp|smeared)(| at any point)?
      - Is there (any|some) (blur|blurring|motion blur|loss of focus)(| in this clip)?
      - Does the (view|image|camera|video) (lose focus|blur|get blurry|look fuzzy|become unfocused)?
      - Are (any|some) (frames|of the images) (blurred|blurry|out of focus)?
      - (Check|Tell me|I wonder) (if|whether) the <view> is (blurred|out of focus).
    held_out:
      - Does the image go out of focus at some point?
      - Is the footage affected by blurring?
  blurred_when:
    trained:
      - When is the <view> (blurred|blurry|out of focus|fuzzy)?
      - Is the <view> (blurred|blurry|out of focus) (early or late|late or early|at the start or at the end)(| in the clip)?
      - (When|At what point|At what time|How early) does the (blur|blurring|loss of focus) (happen|occur|come)?
      - (In which part of the clip|At what point|In which half|In which frames) is the <view> (blurred|out of focus)?
      - (Tell me|Say) when the <view> (is blurred|loses focus|gets blurry).
    held_out:
      - Is it the first or the second half in which the picture is blurry?
      - At which moment does the camera lose focus?
  polyp_present:
    trained:
      - Is there a (polyp|lesion|polyp or a similar growth)(| here| in this clip| in view| on the mucosa)?
      - Is (a|any) <polyp> <seen>?
      - (Can|Do) you (see|find|detect|notice) (a polyp|any polyps|a lesion)?
      - Does (this|the clip|the video|this image) (show|contain|reveal) (a polyp|any polyps|a lesion)?
      - (Any|Are there|Are there any) (polyps|lesions)(| here| in these frames)?
      - (Check|Tell me|I wonder) (if|whether) (there is a polyp|a polyp is visible|a lesion appears).
      - Has a <polyp> (been found|come into view|shown up|been captured)?
    held_out:
      - Does a polyp appear anywhere in the picture?
      - Has the camera caught a polyp?
  polyp_count:
    trained:
      - How many (polyps|lesions) (are visible|are there|are in view|can you see|do you see|are in this clip|appear)?
      - (Count|Please count|Give the number of|Tell me the number of) (the |visible |)(polyps|lesions).
      - What is the (number|count) of (polyps|lesions)(| here| on screen)?
      - (Is there one polyp or more|One polyp or two|Polyp count)?
    held_out:
      - How many separate polyps does the picture hold?
      - What number of polyps has the camera caught?
  polyp_position:
    trained:
      - Where is the <polyp>(| located| on screen| in the image| in this clip)?
      - (Where|Whereabouts) (on|in) the <screen> is the <polyp>?
      - In (which|what) (part|area|region|corner) of the <screen> (is the polyp|does the lesion lie)?
      - (Which|What) (quadrant|corner|side) (is the polyp in|is the lesion in|contains the polyp)?
      - (Locate|Point out|Find|Show me) the <polyp>(| in the frame| on screen).
      - What is the (position|screen position|screen location) of the <polyp>?
      - (Tell me|Say) where the <polyp> (is|appears|sits).
    held_out:
      - Whereabouts in the picture should I look for the polyp?
      - Which area of the screen holds the polyp?
    real_colon: [lesion_screen_position]
  polyp_motion:
    trained:
      - Which way does the <polyp> (move|go|slide|shift|travel)(| on screen| in the image)?
      - (In what|In which) direction (is the polyp moving|does the polyp move|is the lesion drifting|is the lesion going)?
      - How (does the polyp move|is the lesion moving|does the polyp shift)(| on screen| during the clip)?
      - (Describe|What is) the (motion|movement|direction) of the <polyp>
      - Does the <polyp> (move|drift) (left, right, up or down|left or right|up or down)?
      - (Where|Towards which side) is the <polyp> (heading|moving to)?
    held_out:
      - Tell me the polyp's direction of travel across the picture.
      - To which side is the polyp sliding?
    real_colon: [lesion_motion_direction]
  shaft_visible:
    trained:
      - Is the (scope's shaft|scope's own shaft|endoscope shaft|shaft of the scope|body of the scope|insertion tube) <seen>?
      - (Can|Do) you see the (scope itself|endoscope itself|scope's own body|colonoscope's shaft|scope body)?
      - Does the <scope> (see itself|look back at itself|show its own shaft|show its own body)?
      - (Check|Tell me) (if|whether) the (scope's shaft|endoscope's own body) is visible.
    held_out:
      - Does the endoscope's own tube appear anywhere in the picture?
      - Has the camera caught its own shaft?
    real_colon: [endoscope_visibility]
  instrument_present:
    trained:
      - Is (an instrument|a tool|any instrument|any tool|a device) <seen>?
      - Is there (an instrument|a tool|a surgical instrument)(| here| in view| in this clip| in the field)?
      - (Can|Do) you (see|find|detect|notice) (an instrument|any tools|a tool|any instruments)?
      - (Any|Are there|Are there any) (tools|instruments|surgical instruments)(| here| present)?
      - Does (this|the clip|the video) (show|contain) (an instrument|a tool|any equipment)?
      - (Check|Tell me|I wonder) (if|whether) (there is an instrument|a tool is visible|an instrument appears).
      - (Is an instrument being used|Has a tool come into view|Has an instrument been brought in)?
    held_out:
      - Does a tool appear anywhere in the picture?
      - Has an instrument entered the field?
  instrument_position:
    trained:
      - Where (is the instrument|is the tool|are the instruments|are the tools)(| located| on screen| in the image)?
      - (Where|Whereabouts) (on|in) the <screen> is the <tool>?
      - In (which|what) (part|area|region|corner) of the <screen> (is the instrument|does the tool lie)?
      - (Which|What) (quadrant|corner|side) (is the tool in|is the instrument in|contains the instrument)?
      - (Locate|Point out|Find|Show me) the <tool>(| in the frame| on screen).
      - What is the (position|screen position|location) of the <tool>?
      - (Tell me|Say) where the <tool> (is|appears|sits).
    held_out:
      - Whereabouts in the picture should I look for the tool?
      - Which area of the screen holds the instrument?
  named_instrument:
    trained:
      - Is (the|a) {instrument} (visible|in view|present|on screen|being used)?
      - (Can|Do) you (see|find|detect) (the|a) {instrument}?
      - Is there a {instrument}(| here| in this clip| in the field)?
      - Does (this|the clip) (show|contain) (the|a) {instrument}?
      - (Check|Tell me) (if|whether) the {instrument} (is visible|appears).
      - Has the {instrument} (come into view|been brought in)?
    held_out:
      - Does the {instrument} appear anywhere in the picture?
      - Has the {instrument} entered the field?
  named_position:
    trained:
      - Where is the {instrument}(| located| on screen| in the image)?
      - (Where|Whereabouts) (on the screen|in the frame) is the {instrument}?
      - In which (part|area|corner) of the (screen|image) is the {instrument}?
      - Which (quadrant|corner) (is the {instrument} in|contains the {instrument})?
      - (Locate|Point out|Show me) the {instrument}.
      - (What is the position of the {instrument}?|Tell me where the {instrument} is.)
    held_out:
      - Whereabouts in the picture should I look for the {instrument}?
      - Which area of the screen holds the {instrument}?
  instrument_names:
    trained:
      - (Which|What) (instruments|tools|devices) (are visible|can you see|are in this clip|are being used|are present|appear)?
      - (Which|What) <tool> (is this|is being used|is in view|is on screen|do you see)?
      - (Name|List|Tell me|Give me) the (instruments|tools|surgical instruments|equipment)(| in view| on screen).
      - What (is the surgeon using|is the operator working with|kind of instrument is that|type of tool is in use)?
      - (Identify|Say which is) the <tool>.
    held_out:
      - Identify the surgical tools in the picture.
      - What equipment is the surgeon working with?
    real_colon: [tool_identification]
  instrument_action:
    trained:
      - What is the {instrument} (doing|being used for|up to|used to do)?
      - (What|Which) (action|job|activity) (does the {instrument} perform|is the {instrument} doing)?
      - What is the (surgeon|operator) doing with the {instrument}?
      - (Describe|Name|What is) the (action|task|state) of the {instrument}
      - (Tell me what the {instrument} is doing.|How does the surgeon use the {instrument}?)
    held_out:
      - Which task is the {instrument} carrying out?
      - How is the {instrument} being used?
  gallbladder_present:
    trained:
      - Is the (gallbladder|gall bladder) (in view|visible|present|on screen|showing|exposed)?
      - (Can|Do) you (see|find|detect|notice) the (gallbladder|gall bladder)?
      - Does (this|the clip|the video|this image) (show|contain|include) the gallbladder?
      - Is there a gallbladder(| here| in these frames| in the field)?
      - (Check|Tell me|I wonder) (if|whether) the gallbladder (is visible|appears|is in view).
      - Has the gallbladder (come into view|been captured|shown up)?
    held_out:
      - Does the gallbladder appear anywhere in the picture?
      - Has the camera caught the gallbladder?
  phase:
    trained:
      - (Which|What) (phase|stage|step) (is this|are we in|is under way|is shown|has the surgeon reached)?
      - (Which|What) (phase|stage|step|part) of the (operation|surgery|cholecystectomy) is (this|shown|happening)?
      - What is the (current |)(surgical phase|operative step|phase|stage)?
      - (Name|Identify|Tell me) the (phase|surgical phase|step|stage of the operation).
      - (Where are we in the operation|How far has the surgery got|At what stage is the operation)?
    held_out:
      - How far along is the operation, by phase?
      - At which step is the surgeon?
  cannot_tell:
    trained:
      - What is the (histology|pathology|Paris class|pit pattern|grade|colour|shape|size|depth) of the <polyp>?
      - Is (this|the polyp|the lesion) (an adenoma|malignant|cancer|benign|serrated|dangerous|sessile|pedunculated|neoplastic)?
      - How (large|big|wide|deep|old) is the (polyp|lesion|gallbladder|stone|patient)?
      - (What is its size in millimetres|How many millimetres is it|Is the polyp over 5 mm|Is the lesion under 1 cm)?
      - (Which|What) (segment|part|section) of the (colon|bowel) (is this|are we in|is the polyp in)?
      - (Where in the colon is the polyp|Where in the bowel are we|What is the anatomical location|Has the caecum been reached)?
      - (What is the diagnosis|What is wrong|Is this normal|Is the patient healthy|What is the prognosis|What disease is this)?
      - Does the patient have (colitis|cancer|Crohn's disease|gallstones|cholecystitis|an infection)?
      - Should the (polyp|lesion|gallbladder) be (removed|biopsied|resected|left alone)?
      - (What treatment is needed|What should the surgeon do next|Is it safe to cut|Which drug should be given|When is follow-up due)?
      - (Is that the cystic duct|Which vessel is this|Which organ is this|Has the critical view of safety been achieved)?
      - Is there <other>?
      - (Can you see|Does this show) <other>?
      - (Is|Where is) the <organ>(| visible)?
      - Is the (gallbladder|mucosa|liver|colon|tissue) (inflamed|healthy|clean|damaged|perforated|swollen)?
      - (Which light mode is on|Is this narrow-band imaging|Is dye being used|How good is the bowel preparation|Is water being sprayed)?
      - (Who is operating|Which hospital is this|How long will the procedure take|How skilled is the surgeon|Who made the scope)?
      - (How many polyps does the patient have|Were any polyps missed|What happened before this clip|What is the weather like)?
      # These are put like the questions that it is taught, so that it learns to tell them by their subject.
      - (Is|Does) the <polyp> (look|appear|seem) (flat|raised|vascular|ulcerated|precancerous|harmless|small|large|red|pale)?
      - (Tell me|Say|Identify|State|Describe|Estimate) the (histology|tissue type|dimensions|width|stage|segment|illumination|dose).
      - (Tell me|Check|I wonder) (if|whether) (the tissue is healthy|there is blood|the light is white|water is flowing|it is cancer).
      - Is the <view> (in white light|in blue light|magnified|stained|overexposed|filtered|in high definition|from a child)?
      - Is the <scope> (clean|flexible|sterile|inside the patient|in the stomach|in the rectum|insufflating|washing the wall|new)?
      - (Is|Do you see) (a snare|a needle|a balloon|a basket|a guidewire|a drain|a gauze|a stapler|a mesh) (in use|being used|here)?
      - (How much|What amount) of (fluid|blood|stool|smoke|fat|the wall|the lining|the liver) (is there|can be seen|is covered)?
      - (Which|What) (kind|type|sort) of (light|imaging|polyp|tissue|tumour|anaesthesia|disease|fluid) is (this|shown|used)?
      - (Can|Do) you (see|notice|detect|find) (the <organ>|rinsing|suction|a spasm|an artery|a vein|a nerve|bubbles)?
      - (Does|Will|Should) (the patient|the surgeon|the endoscopist) (feel pain|recover|go home|operate again|take a biopsy|stop)?
    held_out:
      - Is this lesion hyperplastic?
      - What is the diameter of the growth?
      - Does the patient need surgery?
      - Where is the common bile duct?
    real_colon:
      - lesion_histology_extended
      - lesion_site
      - lesion_size_range
      - lighting_mode
      - nbi_status
      - flush_action
      - fluid_occlusion_level
      - mucosa_visibility
      - scope_outside
      - tool_catheter_check
